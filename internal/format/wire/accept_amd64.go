//go:build !purego

package wire

var useSSE = hasPopCount()

func hasPopCount() bool

//go:noescape
func acceptShapedSSE(b *byte, p, limit int, shapes *[shapedIDs]shape, counts *tally) (next, lastSize int)

func acceptShaped(b []byte, p, limit int, shapes *[shapedIDs]shape, counts *tally) (next, lastSize int) {
	if limit = min(limit, len(b)-shapedReach); useSSE && p < limit {
		return acceptShapedSSE(&b[0], p, limit, shapes, counts)
	}
	return acceptShapedGo(b, p, limit, shapes, counts)
}
