package facts

import (
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// Profiles say which code does what. The comments give the meaning of [Site.Detail].
type Profiles struct {
	CPU        Sites // the method that the site called
	NativeCPU  Sites // likewise, for the samples in native code
	Allocation Sites // the class of the objects
	OldObjects Sites // likewise
	Malloc     Sites
	Locks      Sites // the class of the lock
	Exceptions Sites // the class of the exception
	Pins       Sites // the reason
	IO         Sites // the file, or the host and the port
	Stalls     Sites

	SystemGCs       Sites
	NeededGC        Sites // the allocations that had to wait for a collection
	NeededMetaspace Sites // those of class metadata that did
	OutOfMetaspace  Sites
	DefinedClasses  Sites
	ThreadStarts    Sites
	Deoptimizations Sites // the reason
}

// A source says how to fill one of the profiles.
type source struct {
	into    *Sites
	profile *profile.Kind
	events  string // if there is no profile
	amount  string // the term that is summed, if there is no profile
	detail  string // a term
	role    string // a term for [Site.Role]
}

func (p *Profiles) sources() []source {
	return []source{
		{into: &p.CPU, profile: profile.CPU, detail: group.Callee, role: activityTerm},
		{into: &p.NativeCPU, events: "jdk.NativeMethodSample", detail: group.Callee, role: activityTerm},
		{into: &p.Allocation, profile: profile.Alloc, detail: "class", role: activityTerm},
		{into: &p.OldObjects, profile: profile.Live, detail: "class", role: rootTerm},
		{into: &p.Malloc, profile: profile.Malloc},
		{into: &p.Locks, profile: profile.Lock, detail: "class", role: activityTerm},
		{into: &p.Exceptions, profile: profile.Exceptions, detail: "class", role: group.FirstCall},
		{into: &p.Pins, profile: profile.Pinned, detail: "pinnedReason"},
		{into: &p.IO, profile: profile.IO, detail: peerTerm, role: activityTerm},
		{into: &p.Stalls, events: "jdk.ZAllocationStall", amount: "duration"},
		{into: &p.SystemGCs, events: "jdk.SystemGC", amount: "duration", detail: group.Callee},
		{into: &p.NeededGC, events: "jdk.AllocationRequiringGC", amount: "size"},
		{into: &p.NeededMetaspace, events: "jdk.MetaspaceAllocationFailure"},
		{into: &p.OutOfMetaspace, events: "jdk.MetaspaceOOM"},
		{into: &p.DefinedClasses, events: "jdk.ClassDefine"},
		{into: &p.ThreadStarts, events: "jdk.ThreadStart"},
		{into: &p.Deoptimizations, events: "jdk.Deoptimization", detail: "reason", role: "method"},
	}
}

// The columns of a source's table.
const (
	siteAt = iota
	lineAt
	callerAt
	detailAt
	roleAt
	awaitedAt
	countAt
	amountAt
	leastAt
	truncatedAt
	newestAt
)

// mostSites bounds the rows of each table. The lightest are merged, and then count only in its total.
const mostSites = 2048

func (s *subject) newTables() (tables []*group.Table) {
	for _, src := range s.sources() {
		q := group.Query{
			Profile: src.profile, Window: s.Window, App: s.App, Size: amountAt - countAt,
			By: []string{"site", "line", "caller", src.detail, src.role, ""},
			Measures: []group.Measure{
				{Stat: group.Sum, Input: group.Input{Term: group.Samples}},
				{Stat: group.Sum, Input: group.Input{Term: group.Amount}},
				{Stat: group.Min, Input: group.Input{Term: group.Amount, Where: group.Amount + ">0"}},
				{Stat: group.Count, Input: group.Input{Where: "stackTrace.truncated=true"}},
				{Stat: group.Max, Input: group.Input{Term: allocatedTerm}},
			},
			Own: map[string]func(*group.Scope, *wire.Type) *group.Reading{
				activityTerm: bindActivity, rootTerm: bindRoot, peerTerm: bindPeer, allocatedTerm: bindAllocated, awaitedTerm: s.bindAwaited,
			},
		}
		switch amount := &q.Measures[amountAt-countAt].Term; {
		case src.profile == profile.IO:
			q.By[awaitedAt] = awaitedTerm
		case src.amount != "":
			*amount = src.amount
		case src.profile == nil:
			*amount = group.Samples
		}
		if src.events != "" {
			_ = q.Types.Events.Add(src.events) // a plain name is a valid pattern
		}
		t := group.New(q)
		t.KeepLargest(mostSites)
		tables = append(tables, t)
	}
	return tables
}

func (s *subject) finishTables() {
	for i, src := range s.sources() {
		result := s.tables[i].Result()
		rows := result.Rows
		if result.Rest != nil {
			rows = append(rows, result.Rest)
		}
		*src.into = Sites{Profile: src.profile, Unit: result.Columns[amountAt].Unit}
		if result.Choice.ByCount || src.profile == nil && src.amount == "" {
			src.into.Unit = ""
		}
		for _, row := range rows {
			site := siteOf(row)
			if src.detail == group.Callee {
				site.Detail = withoutParameters(site.Detail)
			}
			if result.Choice.ByCount {
				site.Amount = site.Count
			}
			src.into.Rows = append(src.into.Rows, site)
		}
	}
	s.tables = nil
}

func siteOf(row []table.Cell) Site {
	text := func(i int) string {
		if !row[i].Valid {
			return ""
		}
		return row[i].Text
	}
	number := func(i int) int64 { return max(int64(row[i].Bits), 0) }
	site := Site{
		Method: withoutParameters(text(siteAt)), Line: number(lineAt), Caller: withoutParameters(text(callerAt)),
		Detail: text(detailAt), Role: text(roleAt), Awaited: number(awaitedAt) != 0,
		Count: number(countAt), Amount: number(amountAt), Least: number(leastAt), Truncated: number(truncatedAt),
	}
	if row[newestAt].Valid {
		site.Newest = time.Unix(0, number(newestAt))
	}
	return site
}

// withoutParameters turns "java.lang.String.indexOf(int)" into "java.lang.String.indexOf".
func withoutParameters(method string) string {
	if i := strings.LastIndexByte(method, '('); i > 0 && strings.HasSuffix(method, ")") {
		return method[:i]
	}
	return method
}
