package render

import "sync"

// Printing costs far more than reading, so goroutines share it even within
// one chunk. Each lane takes every nth batch of events, and the writer visits them in turn.
type lanes []*lane

type lane struct {
	printer printer
	free    chan []byte
}

// A page is some printed events of one batch.
type page struct {
	text []byte
	last bool // of its batch
	err  error
}

const (
	batchEvents  = 512
	pageBytes    = 256 << 10
	pagesPerLane = 4
)

func newLanes(printers []printer) lanes {
	all := make(lanes, len(printers))
	for i, p := range printers {
		all[i] = &lane{p, make(chan []byte, pagesPerLane)}
		for range pagesPerLane {
			all[i].free <- nil
		}
	}
	return all
}

// print prints one chunk. After an error the lanes cannot be used again.
func (all lanes) print(out *document, o *order) error {
	var running sync.WaitGroup
	defer running.Wait()
	stop := make(chan struct{})
	defer close(stop)
	batches := (len(o.events) + batchEvents - 1) / batchEvents
	pages := make([]chan page, len(all))
	for i := range min(len(all), batches) {
		pages[i] = make(chan page, pagesPerLane)
		running.Go(func() { all[i].run(o, i, len(all), pages[i], stop) })
	}
	for batch := 0; batch < batches; {
		i := batch % len(all)
		p := <-pages[i]
		if err := out.write(p.text); err != nil {
			return err
		}
		if p.err != nil {
			return p.err
		}
		all[i].free <- p.text[:0]
		if p.last {
			batch++
		}
	}
	return nil
}

func (l *lane) run(o *order, batch, stride int, pages chan<- page, stop <-chan struct{}) {
	l.printer.begin(o.chunk)
	for ; batch*batchEvents < len(o.events); batch += stride {
		events := o.events[batch*batchEvents : min((batch+1)*batchEvents, len(o.events))]
		for len(events) > 0 {
			var p page
			select {
			case p.text = <-l.free:
			case <-stop:
				return
			}
			for ; len(events) > 0 && len(p.text) < pageBytes; events = events[1:] {
				e := o.chunk.Record(int(events[0].position))
				text, err := l.printer.appendEvent(p.text, e)
				if err != nil {
					pages <- page{text: p.text, err: o.chunk.EventError(e, err)}
					return
				}
				p.text = text
			}
			p.last = len(events) == 0
			pages <- p
		}
	}
}
