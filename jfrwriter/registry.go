package jfrwriter

import (
	"slices"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/schema"
)

// Types can change in the course of a recording, as when the copy of one JDK's events follows
// another's. The writer then ends the chunk and starts a new epoch, with an empty set of types.
// A plan holds for one epoch: a commit that finds its plan outdated has it made again.

// A registration is event types that a writer has accepted.
type registration struct {
	name      string // for errors
	described *schema.Type
	// prepare plans the events, given the types that are in force.
	prepare func(inForce *typeSet) (*plan, error)
	plan    atomic.Pointer[plan]
}

// A plan says how to encode the events of a registration.
type plan struct {
	epoch int64
	ids   []uint64 // of the events
	ops   []op     // of a struct, apart from its times
	*declaration
}

// register admits r, and keeps it declared in later epochs, where it takes the place of an earlier one
// of its name. If it takes precedence and conflicts with the types in force, it starts an epoch.
// The caller holds typesMu, as for the other methods here.
func (w *Writer) register(r *registration, takesPrecedence bool) error {
	p, err := r.prepare(w.types)
	switch {
	case err != nil:
		return err
	case takesPrecedence && w.types.conflicts(p.declaration):
		w.sinkMu.Lock()
		err = w.beginEpoch(r)
		w.sinkMu.Unlock()
	default:
		err = w.admit(r, p)
	}
	if err == nil {
		w.registered = slices.DeleteFunc(w.registered, func(old *registration) bool { return old.name == r.name })
		w.registered = append(w.registered, r)
	}
	return err
}

// admit adds the types of p to those in force.
func (w *Writer) admit(r *registration, p *plan) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if p.ids, err = w.types.add(p.declaration); err == nil {
		p.epoch, w.metadata = w.epoch.Load(), nil
		r.plan.Store(p)
	}
	return err
}

// renew makes the plan of r again, unless it is of this epoch.
func (w *Writer) renew(r *registration) error {
	if w.isCurrent(r) {
		return nil
	}
	p, err := r.prepare(w.types)
	if err != nil {
		return err
	}
	return w.admit(r, p)
}

func (w *Writer) isCurrent(r *registration) bool {
	p := r.plan.Load()
	return p != nil && p.epoch == w.epoch.Load()
}

// beginEpoch ends the open chunk, and starts anew with the types of first. The caller also holds sinkMu.
func (w *Writer) beginEpoch(first *registration) error {
	// From here on every commit waits for typesMu. Those under way
	// hold their thread's lock, so they still get into the chunk that ends.
	w.epoch.Add(1)
	w.endChunk(ifNotEmpty)
	w.mu.Lock()
	w.types, w.metadata = newTypeSet(), nil
	w.mu.Unlock()
	if err := w.renew(first); err != nil {
		return err
	}
	for _, r := range w.registered {
		// One that conflicts or fails here is left until it is used.
		if p, err := r.prepare(w.types); err == nil && !w.types.conflicts(p.declaration) {
			_ = w.admit(r, p)
		}
	}
	return nil
}

// idOf returns the ID that the event type of r has now. Unlike the methods above, it takes typesMu itself.
func (w *Writer) idOf(r *registration) int64 {
	w.typesMu.Lock()
	defer w.typesMu.Unlock()
	_ = w.renew(r) // if it fails, so will a commit
	return int64(r.plan.Load().ids[0])
}
