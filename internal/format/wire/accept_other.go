//go:build !amd64 || purego

package wire

func acceptShaped(b []byte, p, limit int, shapes *[shapedIDs]shape, counts *tally) (next, lastSize int) {
	return acceptShapedGo(b, p, limit, shapes, counts)
}
