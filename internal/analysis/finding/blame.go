package finding

import (
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// Blame is the code that is responsible for a finding, as far as the recording tells.
type Blame struct {
	SitesBy string     `json:"sitesBy,omitempty"` // what their amounts measure, such as "time waited"
	Unit    table.Unit `json:"unit,omitempty"`    // of those; empty for a count
	Sites   []Site     `json:"sites"`             // heaviest first

	Profile *profile.Kind `json:"-"` // in which the sites can be seen, if any
	IsPart  bool          `json:"-"` // the shares are of only some of that profile's events
	Class   string        `json:"-"` // those are the ones of this class, unless it is empty
}

// A Site is a method of the application. Its line, caller and detail are those of its heaviest part.
type Site struct {
	Method string  `json:"method"`
	Line   int64   `json:"line,omitempty"`
	Caller string  `json:"caller,omitempty"`
	Detail string  `json:"detail,omitempty"` // such as the class that it allocates
	Count  int64   `json:"count"`
	Amount int64   `json:"amount"`
	Share  float64 `json:"share"`
}

// MainSites returns the sites that are worth a line: the first and, for a warning, up to two more that have a twentieth.
func (f *Finding) MainSites() []Site {
	const leastShare = 0.05
	n := 1
	if f.Severity == Warning {
		n = 3
	}
	sites := f.Sites[:min(n, len(f.Sites))]
	if i := slices.IndexFunc(sites, func(s Site) bool { return s.Share < leastShare }); i >= 0 {
		return sites[:max(i, 1)]
	}
	return sites
}

// Weight gives a site's share and amount: "98% (1.1 GiB)".
func (b *Blame) Weight(s Site) string {
	return display.Percent(s.Share) + " (" + Amount(float64(s.Amount), b.Unit) + ")"
}

// Place gives a site's method and line.
func (s Site) Place() string {
	if s.Line == 0 {
		return s.Method
	}
	return fmt.Sprintf("%s:%d", s.Method, s.Line)
}

// blame returns the methods with at least a hundredth of the total. It names none if
// most events lack a frame of the application, since the rest would be blamed for them.
func blame(sites facts.Sites, by string) (b Blame) {
	const mostSites, leastShare, leastKnown = 10, 0.01, 0.1
	total := float64(sites.Total())
	if float64(sites.Where(func(s facts.Site) bool { return s.Method != "" }).Total()) <= leastKnown*total {
		return b
	}
	for _, s := range sites.ByMethod() {
		if share := float64(s.Amount) / total; len(b.Sites) == 0 || share >= leastShare && len(b.Sites) < mostSites {
			b.Sites = append(b.Sites, Site{s.Method, s.Line, s.Caller, s.Detail, s.Count, s.Amount, share})
		}
	}
	b.SitesBy, b.Unit, b.Profile = by, sites.Unit, sites.Profile
	if b.IsPart = sites.IsPart; b.IsPart && (b.Profile == profile.Alloc || b.Profile == profile.Live || b.Profile == profile.Lock) {
		if classes := sites.ByDetail(); len(classes) == 1 {
			b.Class = classes[0].Detail
		}
	}
	return b
}

// fewestOld is the number of old objects that tell something. A JVM lists a few whatever it does, some of them garbage.
const fewestOld = 10

func blameOld(objects facts.Sites) Blame {
	if objects.Total() < fewestOld {
		return Blame{}
	}
	return blame(objects, "samples of old objects")
}

// firstOf returns the first blame that names any code.
func firstOf(choices ...Blame) Blame {
	for _, b := range choices {
		if b.Sites != nil {
			return b
		}
	}
	return Blame{}
}

// mostly words the heaviest details, up to three that each have a tenth: "byte[] (80%) and java.lang.String (12%)".
func mostly(sites facts.Sites) string {
	const mostDetails, leastShare = 3, 0.1
	var parts []string
	for _, s := range sites.ByDetail() {
		if share := float64(s.Amount) / float64(sites.Total()); share >= leastShare && len(parts) < mostDetails {
			parts = append(parts, s.Detail+" ("+display.Percent(share)+")")
		}
	}
	return display.Enumerate(parts)
}

// around puts words around a text, unless that is empty.
func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// bySite is the grouping of jfrdump top that shows a finding's sites in full.
const bySite = " --by site,line,caller"
