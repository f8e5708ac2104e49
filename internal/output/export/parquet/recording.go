package parquet

import "github.com/jfrkit/jfrkit/internal/output/export"

// A recording is the [export.Sink] for one input. Its two kinds of table are written at
// the same time. They share no budget, so the files do not depend on which gets ahead.
type recording struct {
	events, derived *writer
	digest          string
}

// Table implements [export.Sink].
func (r *recording) Table(t *export.Table) (export.RowWriter, error) {
	if t.Derived {
		return r.derived.Table(t)
	}
	return r.events.Table(t)
}

func (r *recording) finish() error {
	if err := r.derived.finish(); err != nil {
		return err
	}
	if err := r.events.finish(); err != nil {
		return err
	}
	return r.events.stage.close()
}
