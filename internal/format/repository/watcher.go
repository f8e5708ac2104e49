package repository

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Polling works on every system and file system, and at this rate it costs next to nothing.
const (
	pollInterval = 100 * time.Millisecond

	// quickPollInterval holds just after the directory has changed, since rotations come in bursts and can delete a chunk that has only just ended.
	quickPollInterval = 10 * time.Millisecond
)

// mostOpen bounds the chunks that are held open for a reader that lags, since each keeps its room on the disk.
const mostOpen = 64

// A watcher opens the chunks of a repository as they appear, however busy their reader is.
// A file that is open can still be read after the JVM has deleted it.
type watcher struct {
	dir    string
	root   *os.Root // outlasts a path through /proc
	stop   chan struct{}
	polled chan struct{} // lets the follower wake when the watcher does, rather than by a timer of its own
	done   sync.WaitGroup

	mu    sync.Mutex
	queue []*chunkFile    // by their start
	known map[string]bool // the files now in the directory, and whether they have been queued
	gone  bool

	awaitsHeader bool // a file has been made, but cannot be queued yet

	newest string // the name of the latest chunk queued
	idle   bool   // no recording has been seen to run since that one
}

// A chunkFile is a chunk that has yet to be read to its end.
type chunkFile struct {
	name   string
	file   *os.File    // nil if it is not open yet
	offset int64       // of the chunk; a JVM puts just one in a file
	header wire.Header // as first seen
	err    error       // why it cannot be read

	// mayFollowBreak says that time missing before it is no loss: it was there when the
	// watcher began, or no recording was running before it.
	mayFollowBreak bool
}

func (c *chunkFile) close() {
	if c.file != nil {
		_ = c.file.Close() // nothing was written
		c.file = nil
	}
}

func watch(dir string) (*watcher, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	w := &watcher{dir: dir, root: root, stop: make(chan struct{}), polled: make(chan struct{}, 1)}
	w.list()
	for _, c := range w.queue {
		c.mayFollowBreak = true
	}
	w.done.Go(w.run)
	return w, nil
}

func (w *watcher) run() {
	// A directory's time of change can be as coarse as two seconds, and a new file gets its header a moment later.
	const unsettled = 2 * time.Second
	var modified, noticed, listed time.Time
	for interval := quickPollInterval; ; {
		select {
		case <-w.stop:
			return
		case <-time.After(interval):
		}
		info, err := os.Stat(w.dir)
		changed := err == nil && !info.ModTime().Equal(modified)
		if changed {
			modified, noticed = info.ModTime(), time.Now()
		}
		if interval = pollInterval; time.Since(noticed) < unsettled {
			interval = quickPollInterval
			if changed || w.view().awaitsHeader || time.Since(listed) >= pollInterval {
				w.list()
				listed = time.Now()
			}
		}
		w.mu.Lock()
		w.gone = err != nil
		w.mu.Unlock()
		select {
		case w.polled <- struct{}{}:
		default:
		}
	}
}

// list queues the chunks that are new.
func (w *watcher) list() {
	w.mu.Lock()
	defer w.mu.Unlock()
	// While a recording runs, the next file is made before the one before it is finished.
	wasOver, queued := !w.isOpen(w.newest), len(w.queue)
	entries, err := fs.ReadDir(w.root.FS(), ".")
	if err != nil {
		return // it has been deleted, which run finds out too
	}
	known := make(map[string]bool, len(entries))
	for _, e := range entries {
		if name := finishedName(e.Name()); e.Type().IsRegular() && strings.HasSuffix(name, ".jfr") && !strings.HasPrefix(name, ".") {
			known[name] = known[name] || w.known[name] || w.add(e.Name())
		}
	}
	w.awaitsHeader = slices.Contains(slices.Collect(maps.Values(known)), false)
	w.known = known
	if added := w.queue[queued:]; len(added) > 0 {
		slices.SortStableFunc(added, func(a, b *chunkFile) int { return cmp.Compare(a.header.StartNanos, b.header.StartNanos) })
		added[0].mayFollowBreak, w.newest, w.idle = w.idle, added[len(added)-1].name, false
	} else if wasOver && !w.awaitsHeader {
		w.idle = true
	}
	w.openNext()
}

// isOpen reports whether the named file is a chunk that has not been finished.
func (w *watcher) isOpen(name string) bool {
	f, err := w.root.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	h, err := readHeader(f, 0)
	return err != nil || !h.Finished()
}

// add queues a file, and reports whether it did. A new file has to wait until its header says when it begins.
func (w *watcher) add(name string) bool {
	c := &chunkFile{name: name}
	if c.file, c.err = w.root.Open(name); c.err == nil {
		c.header, c.err = readHeader(c.file, 0)
	}
	isPart := IsPart(name) && errors.Is(c.err, errNoHeader)
	if isPart {
		// It is the newest. It has to be opened now: at the JVM's exit, it is deleted as soon as it has its header.
		c.header, c.err = wire.Header{StartNanos: math.MaxInt64}, nil
	}
	if c.err != nil || len(w.queue) >= mostOpen && !isPart {
		c.close()
	}
	if errors.Is(c.err, errNoHeader) || errors.Is(c.err, fs.ErrNotExist) {
		return false
	}
	w.queue = append(w.queue, c)
	return true
}

// openNext opens the first chunks of the queue, which the JVM deletes first.
func (w *watcher) openNext() {
	for _, c := range w.queue[:min(len(w.queue), mostOpen)] {
		if c.file == nil && c.err == nil {
			c.file, c.err = w.root.Open(c.name)
		}
	}
}

// hasNext reports whether a further chunk has been begun.
func (w *watcher) hasNext() bool {
	if w.view().queued == 0 {
		w.list()
	}
	v := w.view()
	return v.queued > 0 || v.awaitsHeader
}

// take returns the oldest chunk of the queue, or nil. The caller closes it.
func (w *watcher) take() *chunkFile {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.queue) == 0 {
		return nil
	}
	c := w.queue[0]
	w.queue = slices.Delete(w.queue, 0, 1)
	w.openNext()
	return c
}

// A view is what a watcher knows at one moment.
type view struct {
	queued       int
	gone         bool // the directory
	awaitsHeader bool

	// movedOn says that a queued chunk has been written to, so that no JVM will add to those before it.
	movedOn bool
}

func (w *watcher) view() view {
	w.mu.Lock()
	defer w.mu.Unlock()
	n := len(w.queue)
	return view{n, w.gone, w.awaitsHeader, n > 0 && w.queue[n-1].header.MetadataOffset > 0}
}

func (w *watcher) close() {
	close(w.stop)
	w.done.Wait()
	for _, c := range w.queue {
		c.close()
	}
	_ = w.root.Close() // nothing was written
}
