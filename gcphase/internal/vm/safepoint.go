package vm

import (
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/sample"
	"github.com/jfrkit/jfrkit/schema"
)

// Safepoint stops the application, and runs f as an operation that caller has asked for.
func (m *Machine) Safepoint(operation string, caller *schema.Thread, f func()) {
	m.Gang.Starved = m.Host == Starved
	m.Rec.Safepoint(record.Operation{Name: operation, Caller: caller, Threads: app.Threads}, m.stopThreads, f)
	m.Gang.Starved = false
}

// stopThreads waits until every thread has polled for a safepoint, which one in a counted loop does only at its end.
func (m *Machine) stopThreads() {
	m.Main().Charge(cost.Of(app.Threads, cost.Thread) + cost.Of(m.App.FinishLoop(), cost.Iteration))
}

// Caller returns the thread of the application that last needed the collector.
func (m *Machine) Caller() *schema.Thread { return m.threads[m.caller] }

// A gcCall is a call of System.gc that has not returned.
type gcCall struct {
	start  time.Duration
	thread *schema.Thread
}

// noteStatus follows a stretch of the application's work. Its threads take turns at needing the collector.
func (m *Machine) noteStatus(status app.Status) {
	if status != app.Running {
		m.caller = (m.caller + 1) % len(m.threads)
	}
	if status == app.RequestsGC {
		m.gcCalls = append(m.gcCalls, gcCall{m.Main().Now(), m.Caller()})
	}
}

// GCRequested reports whether a call of System.gc is waiting for its collection.
func (m *Machine) GCRequested() bool { return len(m.gcCalls) > 0 }

// ServeGCRequests runs collect, and then lets the calls of System.gc return that were waiting for it.
func (m *Machine) ServeGCRequests(collect func()) {
	calls := m.gcCalls
	m.gcCalls = nil
	m.Rec.Serve(sample.SystemGCStack, collect)
	for _, call := range calls {
		m.Rec.SystemGC(call.start, call.thread, sample.SystemGCStack)
	}
}
