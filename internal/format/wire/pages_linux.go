package wire

import "syscall"

// preferHugePages spares a chunk's buffer thousands of page faults when it is
// first filled. They would cost more than reading the file does.
func preferHugePages(b []byte) {
	if len(b) >= 4<<20 {
		_ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) // only a hint
	}
}
