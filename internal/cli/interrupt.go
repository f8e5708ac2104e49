package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// exitInterrupted is the shells' code for a process ended by SIGINT.
const exitInterrupted = 130

var interrupts struct {
	sync.Mutex
	watch    sync.Once
	cancel   context.CancelFunc // if set, the next interrupt calls it instead of ending the process
	cleanUps map[*func()]bool
}

// StopOnInterrupt returns a context that the first interrupt cancels, so that
// the command can finish its output. A second interrupt ends the process.
func StopOnInterrupt(parent context.Context) context.Context {
	interrupts.watch.Do(watchInterrupts)
	interrupts.Lock()
	defer interrupts.Unlock()
	ctx, cancel := context.WithCancel(parent)
	interrupts.cancel = cancel
	return ctx
}

// OnInterrupt has cleanUp called, on another goroutine, if an interrupt ends the process before done is called.
func OnInterrupt(cleanUp func()) (done func()) {
	interrupts.watch.Do(watchInterrupts)
	interrupts.Lock()
	defer interrupts.Unlock()
	interrupts.cleanUps[&cleanUp] = true
	return func() {
		interrupts.Lock()
		defer interrupts.Unlock()
		delete(interrupts.cleanUps, &cleanUp)
	}
}

func watchInterrupts() {
	interrupts.cleanUps = make(map[*func()]bool)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for range signals {
			interrupts.Lock()
			if interrupts.cancel == nil {
				for cleanUp := range interrupts.cleanUps {
					(*cleanUp)()
				}
				os.Exit(exitInterrupted)
			}
			interrupts.cancel()
			interrupts.cancel = nil
			interrupts.Unlock()
		}
	}()
}
