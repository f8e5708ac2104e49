//go:build !purego

package monotonic

import "os"

func cycles() uint64

// hasCycles reports whether the cycle counter can serve as a clock. It asks whether the kernel
// keeps time by it, which the kernel does only while it is steady and the same on all processors.
func hasCycles() bool {
	source, err := os.ReadFile("/sys/devices/system/clocksource/clocksource0/current_clocksource")
	return err == nil && string(source) == "tsc\n"
}
