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

// A commit locks its thread and, if isReady, encodes the event and unlocks it unless isDue.
// Those two are small enough to be inlined, and ready and release deal with the rest.

// isReady reports whether an event can go into th by the plan p.
// Close and a change of types each set their flag before they take th's lock, so no accepted event is lost.
func (w *Writer) isReady(th *Thread, p *plan) bool {
	return th.w == w && !th.closed && w.err.Load() == nil && p.epoch == w.epoch.Load()
}

// ready returns the plan of r once isReady holds for it. If it returns an error, it has unlocked th.
func (w *Writer) ready(th *Thread, r *registration) (*plan, error) {
	for {
		p, closed := r.plan.Load(), th.closed
		if w.isReady(th, p) {
			return p, nil
		}
		th.mu.Unlock()
		if th.w != w {
			return nil, commitError(r.name, errOtherWriter)
		}
		if err := w.failure(); err != nil || closed {
			return nil, cmp.Or(err, errThreadClosed)
		}
		w.typesMu.Lock()
		err := w.renew(r)
		w.typesMu.Unlock()
		if err != nil {
			return nil, commitError(r.name, err)
		}
		th.mu.Lock()
	}
}

// isDue reports whether the events in th should go to the writer.
func (w *Writer) isDue(th *Thread) bool { return th.isFull() || th.covered.last >= w.deadline.Load() }

// release passes the events in th on, and unlocks it.
func (w *Writer) release(th *Thread) error {
	th.handOver()
	th.mu.Unlock()
	w.rotateIfDue()
	return w.writeError()
}

// commitWith commits the event that encode appends. Unlike the encoding of a struct,
// that may run the caller's code, so a panic must leave the buffer unlocked and whole.
func (w *Writer) commitWith(th *Thread, r *registration, name string, encode func(*encoder, *plan) (period, error)) (err error) {
	if th == nil {
		th = w.shared
	}
	th.mu.Lock()
	p := r.plan.Load()
	if !w.isReady(th, p) {
		if p, err = w.ready(th, r); err != nil {
			return err
		}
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
	if th.covered.include(event); w.isDue(th) {
		return w.release(th)
	}
	th.mu.Unlock()
	return nil
}
