package cli

import (
	"os"
	"runtime/debug"
)

// CollectSooner has Go collect garbage whenever the heap has grown by percent, unless $GOGC is set.
// A command's heap is mostly large buffers without pointers, so this saves memory at next to no cost.
func CollectSooner(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
