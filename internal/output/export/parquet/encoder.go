package parquet

// An encoder turns the cells of any number of columns into compressed pages.
// It gathers them as runs, and has each full page packed on another goroutine.
//
// The writer of parquet-go takes each cell on its own, which is several times as slow.
// It also copies a string for each row, so its memory has no bound.
type encoder struct {
	pageRuns int
	held     int // the bytes that the columns take

	packer *packer // for the jobs, one after another, unless there are none
	jobs   []*job  // oldest first
}

// A job is a page that is being packed.
type job struct {
	column *column
	page   page
	bytes  int // that the column has gained
	done   chan struct{}
}

func newEncoder(pageRuns int) *encoder { return &encoder{pageRuns: pageRuns, packer: newPacker()} }

// hold accounts for n more bytes in c.
func (e *encoder) hold(c *column, n int) {
	c.held += n
	e.held += n
}

// endPage has the open page of c packed, and begins a new one.
func (e *encoder) endPage(c *column) {
	const mostJobs = 6
	var spare page
	if len(e.jobs) == mostJobs {
		spare = e.endJob()
	}
	j := &job{column: c, page: c.takePage(), done: make(chan struct{})}
	size := j.page.bytes()
	var previous *job
	if n := len(e.jobs); n > 0 {
		previous = e.jobs[n-1]
	}
	e.jobs = append(e.jobs, j)
	go func() {
		defer close(j.done)
		if previous != nil {
			<-previous.done
		}
		j.bytes = e.packer.pack(c, &j.page)
	}()
	if len(j.page.runs) > 2*e.pageRuns {
		e.wait() // several pages with a huge list would take too much memory
	}
	c.runs, c.lengths = spare.runs[:0], spare.lengths[:0]
	e.hold(c, spare.bytes()-size)
}

// endJob waits for the oldest job, and returns its page. A job counts as
// done only now, so that where a row group ends does not depend on timing.
func (e *encoder) endJob() page {
	j := e.jobs[0]
	<-j.done
	e.jobs[0], e.jobs = nil, e.jobs[1:]
	e.hold(j.column, j.bytes)
	return j.page
}

// wait ends all jobs, after which the caller may use the packer.
func (e *encoder) wait() {
	for len(e.jobs) > 0 {
		e.endJob()
	}
}
