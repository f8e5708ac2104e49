package jfrwriter

import (
	"bytes"
	"slices"
	"unsafe"
)

// An address points into a value whose layout a plan has taken from reflect.
// Unlike a reflect.Value, it lets the event stay on its caller's stack.
type address struct{ p unsafe.Pointer }

func addressOf[T any](v *T) address { return address{unsafe.Pointer(v)} }

func (a address) isNil() bool { return a.p == nil }

func (a address) add(offset uintptr) address { return address{unsafe.Add(a.p, offset)} }

// hash returns a as a number that keeps nothing alive and may come to mean another value.
func (a address) hash() uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := uint64(uintptr(a.p)) * odd
	return (h ^ h>>32) * odd
}

// load returns the T at a.
func load[T any](a address) T { return *(*T)(a.p) }

// follow returns the target of the pointer at a.
func (a address) follow() address { return address{load[unsafe.Pointer](a)} }

// elements returns the first element and the length of the slice at a.
func (a address) elements() (address, int) {
	s := load[[]struct{}](a)
	return address{unsafe.Pointer(unsafe.SliceData(s))}, len(s)
}

// equal is slices.Equal, but faster for values that are the same bit for bit,
// as copies are. T must hold no floats.
func equal[T comparable](a, b []T) bool {
	return bytes.Equal(memoryOf(a), memoryOf(b)) || slices.Equal(a, b)
}

// holds reports whether the T at a equals *v.
func holds[T comparable](a address, v *T) bool {
	return equal(unsafe.Slice((*T)(a.p), 1), unsafe.Slice(v, 1))
}

func memoryOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(s[0]))
}
