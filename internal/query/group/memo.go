package group

import (
	"encoding/binary"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// remembering returns a function that gives f of each event of a batch, where f depends on nothing but the readings. It calls
// f only for an event whose encoded values it has not met lately. Most events repeat them, and then nothing has to be decoded.
func remembering[V any](s *Scope, readings []*Reading, f func(p int) V) func(bodies []int, results []V) {
	var event int
	memo := wire.NewMemo(func(int) V { return f(event) })
	data := s.Data
	size := func(field *wire.Field, p int) int {
		if field.Type.Kind == wire.String && !field.Pooled && !field.Array {
			if n := wire.ShortStringLen(data, p); n > 0 {
				return n
			}
		}
		return field.Skip(data, p, len(data)) - p
	}
	if len(readings) == 1 && readings[0].field != nil && readings[0].otherFields == nil {
		field := readings[0].field
		var room [pass.BatchEvents]int
		return func(bodies []int, results []V) {
			for i, p := range field.SeekAll(data, bodies, room[:]) {
				event = bodies[i]
				results[i] = memo.Get(data, p, size(field, p))
			}
		}
	}
	encoded := func(field *wire.Field, body int) []byte {
		p := field.Seek(data, body)
		return data[p : p+size(field, p)]
	}
	var key []byte
	var padding [32]byte // lets the memo read a short key in whole words
	return func(bodies []int, results []V) {
		for i, body := range bodies {
			event, key = body, append(key[:0], 0) // the memo takes no empty key
			for _, r := range readings {
				if r.field == nil { // a number, or text that is the same for all events of the type
					key = binary.AppendUvarint(key, r.Cell(body).Bits)
				} else {
					key = append(key, encoded(r.field, body)...)
				}
				for _, field := range r.otherFields {
					key = append(key, encoded(field, body)...)
				}
			}
			n := len(key)
			key = append(key, padding[:]...)
			results[i] = memo.Get(key, 0, n)
		}
	}
}
