package main

import (
	"os"
	"syscall"
)

func peakMemory(p *os.ProcessState) int64 {
	return int64(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // Maxrss is an int32 on 32-bit processors
}
