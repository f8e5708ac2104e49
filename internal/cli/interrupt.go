package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// interrupts stays locked once a signal is ending the process.
var interrupts struct {
	sync.Mutex
	watch    sync.Once
	cancel   context.CancelFunc // if set, the next interrupt calls it instead of ending the process
	cleanUps map[*func()]bool
	files    []*os.File // closed before the clean-ups, since Windows does not remove an open file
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

// OpenTemporary is [os.OpenFile] for a file that an interrupt removes. The interrupt closes it first.
func OpenTemporary(name string, flag int, mode os.FileMode) (*os.File, error) {
	interrupts.Lock()
	defer interrupts.Unlock()
	f, err := os.OpenFile(name, flag, mode)
	if err == nil {
		interrupts.files = append(interrupts.files, f)
	}
	return f, err
}

// CreateTemporary is [OpenTemporary] for a new file.
func CreateTemporary(name string) (*os.File, error) {
	return OpenTemporary(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

func watchInterrupts() {
	interrupts.cleanUps = make(map[*func()]bool)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for sig := range signals {
			interrupts.Lock()
			if interrupts.cancel == nil {
				cleanUpAll()
				dieOf(sig.(syscall.Signal))
			}
			interrupts.cancel()
			interrupts.cancel = nil
			interrupts.Unlock()
		}
	}()
}

func cleanUpAll() {
	for _, f := range interrupts.files {
		_ = f.Close() // most are closed already
	}
	for cleanUp := range interrupts.cleanUps {
		(*cleanUp)()
	}
}

// dieOf ends the process by sig, since a shell leaves its loop only if the command died of the signal.
// Where that cannot be, as on Windows or for process 1, it exits with the code that a shell would show.
func dieOf(sig syscall.Signal) {
	signal.Reset(sig)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Pid != 1 && self.Signal(sig) == nil {
		time.Sleep(time.Second) // another thread may get it; none does if the process began by ignoring it
	}
	os.Exit(128 + int(sig))
}
