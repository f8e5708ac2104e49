//go:build !purego

package monotonic

import "os"

func cycles() uint64

// hasCycles leaves the judgement to the kernel, which keeps time by the
// counter only while it is steady and the same on all processors.
func hasCycles() bool {
	source, err := os.ReadFile("/sys/devices/system/clocksource/clocksource0/current_clocksource")
	return err == nil && string(source) == "tsc\n"
}
