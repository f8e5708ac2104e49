//go:build !linux || !amd64 || purego

package monotonic

func cycles() uint64 { return 0 }

func hasCycles() bool { return false }
