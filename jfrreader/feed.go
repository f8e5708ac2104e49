package jfrreader

import (
	"cmp"

	"github.com/jfrkit/jfrkit/internal/format/loan"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// This file lets the module's own tools run a [pass] over a Reader, and its writer copy values.

func init() {
	loan.Open = func(v Value) loan.Value {
		if v.c == nil {
			return loan.Value{}
		}
		v.c.wire() // panics if it has expired
		return loan.Value{Loan: v.c.loan, Field: v.field, Pos: v.pos}
	}
}

type passHandle = pass.Handle

// A feeder is a Reader as a [pass.Feeder]. It is a type of its own to keep Feed out of the public API.
type feeder struct{ r *Reader }

func (f feeder) Feed(workers int, read pass.ReadFunc) error {
	f.r.showsSkipped = true
	readChunk := func(c *Chunk) (pass.Merge, error) { return read(c.wire(), c.slot.turn.take) }
	for merge, err := range MapChunks(f.r, cmp.Or(workers, f.r.loaders()), readChunk) {
		if err == nil {
			err = merge()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f feeder) Stated() (start, end int64) { return f.r.period.first, f.r.period.last }

// A turn lets jobs that run at the same time each take one short step in file order.
// The zero turn is for jobs that run one after another anyway.
type turn struct {
	after <-chan struct{} // closed when the previous job has had its turn; nil for the first
	over  chan struct{}
}

// take waits for the turn, runs step, and lets the next job go on.
func (t *turn) take(step func()) {
	if t.after != nil {
		<-t.after
	}
	step()
	if t.over != nil {
		close(t.over)
	}
	*t = turn{}
}

// skip gives up the turn, unless it has been taken.
func (t *turn) skip() { t.take(func() {}) }
