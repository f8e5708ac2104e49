package legacy_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/legacy"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
)

// FuzzConvert checks that whatever comes in, what comes out is a chunk without damage.
func FuzzConvert(f *testing.F) {
	o := craft.OldSample()
	f.Add(o.Bytes())
	o.Producer("http://www.oracle.com/hotspot/")
	o.EventType(20, "jfr-info/recordings/recording_setting", "", "period i64/3", "threshold i64/4", "stacktrace bool", "enabled bool", "id i32")
	o.EventType(21, "jdk/java/exception_throw", "thread stack", "thrownClass u64/10", "owner i64/8")
	o.EventType(22, "jvm/vm/class/load", "start", "definingClassLoader u64/10", "all array/10#8", "space struct"+o.Struct("end u64/6", "share f32/11"))
	o.Event(20, 1, 0, 5, true, true, int32(21))
	o.Event(21, 1, uint32(40), 1, 1, 1)
	o.Event(22, 1, 0, 1, int32(1), 1, 7, float32(1))
	o.Event(2, 1, uint32(40), uint32(9))
	f.Add(o.Bytes())
	f.Add(slices.Concat(o.Bytes()[:200], o.Bytes(), o.Bytes()))

	f.Fuzz(func(t *testing.T, recording []byte) {
		const limit = 1 << 20
		var converter legacy.Converter
		for scanner := wire.NewScanner(bytes.NewReader(recording), -1, limit); ; {
			piece, err := scanner.Next(nil)
			if err == nil && piece.Old && piece.Data != nil {
				piece, err = converter.Convert(piece, piece.Data, limit)
			}
			if errors.Is(err, io.EOF) || errors.Is(err, wire.ErrLimit) {
				return
			} else if !piece.Old || piece.Data == nil {
				continue
			}
			var c wire.Chunk
			if piece.Faults = nil; c.Load(piece, new(wire.MetadataCache)) {
				c.IndexPools()
			}
			if damage := slices.Concat(c.Damage, c.PoolDamage()); err != nil || len(damage) > 0 || c.Undeclared.Records+c.Spare.Records > 0 {
				t.Fatalf("error %v, damage %v, undeclared %v, spare %v", err, damage, c.Undeclared, c.Spare)
			}
		}
	})
}
