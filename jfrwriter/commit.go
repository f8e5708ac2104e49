package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
)

var errOtherWriter = errors.New("the thread belongs to another writer")

func commitError(name string, err error) error {
	return fmt.Errorf("jfrwriter: commit %s: %w", name, err)
}

// acquire locks the buffer that an event of r goes into, and returns it with the plan in force.
func (w *Writer) acquire(th *Thread, r *registration) (*Thread, *plan, error) {
	if th == nil {
		th = w.shared
	} else if th.w != w {
		return nil, nil, commitError(r.name, errOtherWriter)
	}
	for {
		th.mu.Lock()
		// Close sets the failure before it takes each lock, so no accepted event is lost.
		if err := w.failure(); err != nil || th.closed {
			th.mu.Unlock()
			return nil, nil, cmp.Or(err, errThreadClosed)
		}
		if p := r.plan.Load(); p.epoch == w.epoch.Load() {
			return th, p, nil
		}
		th.mu.Unlock()

		w.typesMu.Lock()
		err := w.renew(r)
		w.typesMu.Unlock()
		if err != nil {
			return nil, nil, commitError(r.name, err)
		}
	}
}

// release unlocks th, to which an event of the given period has been added.
func (w *Writer) release(th *Thread, event period) error {
	th.covered.include(event)
	if !th.isFull() && th.covered.last < w.deadline.Load() {
		th.mu.Unlock()
		return nil
	}
	th.handOver()
	th.mu.Unlock()
	w.rotateIfDue()
	return w.writeError()
}

// commitWith commits the event that encode appends. Unlike the encoding of a struct,
// that may run the caller's code, so a panic must leave the buffer unlocked and whole.
func (w *Writer) commitWith(th *Thread, r *registration, name string, encode func(*encoder, *plan) (period, error)) error {
	th, p, err := w.acquire(th, r)
	if err != nil {
		return err
	}
	before, added := th.encoder.mark(), false
	defer func() {
		if !added {
			th.encoder.abandon(before)
			th.mu.Unlock()
		}
	}()
	event, err := encode(&th.encoder, p)
	if err != nil {
		return commitError(name, err)
	}
	added = true
	return w.release(th, event)
}
