package jfrreader

import (
	"reflect"
	"unsafe"
)

// This file holds the package's only use of unsafe. An op is compiled for one
// Go type and only ever gets the address of a value of that type.

type address = unsafe.Pointer

func addressOf[T any](p *T) address { return address(p) }

func at[T any](a address) *T { return (*T)(a) }

func offsetBy(a address, bytes uintptr) address { return unsafe.Add(a, bytes) }

func allocate(t reflect.Type) address { return reflect.New(t).UnsafePointer() }

// makeSlice gives the nil slice of type t at dst a length of n, and returns the address of its elements.
func makeSlice(dst address, t reflect.Type, n int) address {
	s := reflect.NewAt(t, dst).Elem()
	s.Grow(n)
	s.SetLen(n)
	return s.UnsafePointer()
}

// storeInteger stores the low bytes of v in the integer of the given size at dst.
func storeInteger(dst address, size uintptr, v int64) {
	switch size {
	case 8:
		*(*int64)(dst) = v
	case 4:
		*(*int32)(dst) = int32(v)
	case 2:
		*(*int16)(dst) = int16(v)
	default:
		*(*int8)(dst) = int8(v)
	}
}

// identical reports whether two strings are the same memory, as two uses of one literal are. That takes no call.
func identical(a, b string) bool {
	return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b)
}
