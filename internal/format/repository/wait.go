package repository

import (
	"io"
	"time"
)

// wait lets some time pass. It then looks for the end of the JVM, and for another repository.
func (f *Follower) wait() error {
	if f.watcher == nil {
		return f.waitForRepository()
	}
	select {
	case <-f.ctx.Done():
		return f.ctx.Err()
	case <-f.watcher.polled:
	}
	const checkInterval = 450 * time.Millisecond
	if time.Since(f.checked) < checkInterval {
		return nil
	}
	f.checked = time.Now()
	gone := f.watcher.view().gone
	switch known := f.process != nil; {
	case known && !f.process.Running(), !known && gone, f.isOverdue():
		f.ended = true
		f.watcher.list()
	case known && f.open.chunkFile == nil && (f.final || gone):
		f.followMove(gone)
	case !known && !f.stirred:
		// This may be what a killed JVM has left, and the wanted one is yet to start.
		_ = f.locate() // if it fails, there is the next time
	}
	return nil
}

func (f *Follower) waitForRepository() error {
	select {
	case <-f.ctx.Done():
		return f.ctx.Err()
	case <-time.After(pollInterval):
	}
	if f.isOverdue() {
		return io.EOF
	}
	return f.locate()
}

// followMove looks for the repository of a JVM that lives on after it has left this one, as JFR.configure makes it do.
func (f *Follower) followMove(gone bool) {
	dir, err := f.process.Repository()
	if err == nil && (dir != f.watcher.dir || gone) && f.watcher.view().queued == 0 {
		_ = f.moveTo(dir) // if it fails, there is the next time
	}
}
