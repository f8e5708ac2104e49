package top

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A ranking is the groups of a question in order of weight.
type ranking struct {
	*asker
	*group.Result
	terms int // the number of cells before a row's measures

	hasTotal, hasQuantiles bool
	weightAt               int     // the place of the measure that orders the groups and gives their shares
	count, weight          float64 // of all groups
	shown                  [][]table.Cell
}

func (a *asker) rank(result *group.Result) *ranking {
	r := &ranking{asker: a, Result: result, terms: len(a.query.By), weightAt: totalAt}
	r.count, r.weight = r.sum(countAt, r.Rows), r.sum(totalAt, r.Rows)
	total, known := result.Terms[a.query.Measures[totalAt].Term]
	// Many events have a duration that is always zero, and some samples have no weight.
	r.hasTotal = known && total.IsNumber() && (a.Sum != "" || r.weight != 0 || r.count == 0)
	r.hasQuantiles = r.hasTotal && total.Unit == table.Nanoseconds && len(a.query.Measures) > quantilesAt
	if !r.hasTotal || a.Sum == "" && result.Choice.ByCount {
		r.weightAt, r.weight = countAt, r.count
	}
	slices.SortFunc(r.Rows, func(x, y []table.Cell) int {
		order := cmp.Or(r.compare(r.terms+r.weightAt, y, x), r.compare(r.terms+countAt, y, x))
		for i := 0; order == 0 && i < r.terms; i++ {
			order = r.compare(i, x, y)
		}
		return order
	})
	r.shown = r.Rows
	if a.Limit > 0 {
		r.shown = r.Rows[:min(a.Limit, len(r.Rows))]
	}
	return r
}

func (r *ranking) compare(i int, x, y []table.Cell) int {
	return table.Compare(r.Columns[i].Kind, x[i], y[i])
}

// sum adds up one measure of the rows, and of the groups that were merged.
func (r *ranking) sum(measure int, rows [][]table.Cell) (sum float64) {
	kind := r.Columns[r.terms+measure].Kind
	for _, row := range rows {
		sum += row[r.terms+measure].Number(kind)
	}
	if r.Rest != nil {
		sum += r.Rest[r.terms+measure].Number(kind)
	}
	return sum
}

// columns returns those of the terms, and those of the figures.
func (r *ranking) columns() (terms, figures []table.Column) {
	named := func(name string, i int) table.Column {
		c := r.Columns[i]
		c.Name = name
		return c
	}
	for i, term := range r.query.By {
		c := named(term, i)
		if c.List {
			c.Lines = 5
		}
		terms = append(terms, c)
	}
	figures = append(figures, named("count", r.terms+countAt))
	if r.hasTotal {
		figures = append(figures, named("total", r.terms+totalAt))
	}
	figures = append(figures, table.Column{Name: "share", Kind: table.Float, Unit: table.Fraction, Format: table.Format{Notation: table.Share}})
	for i, name := range quantileNames {
		if r.hasQuantiles {
			figures = append(figures, named(name, r.terms+quantilesAt+i))
		}
	}
	return terms, figures
}

// figures returns the cells for those columns, given a group's measures.
func (r *ranking) figures(measures []table.Cell) []table.Cell {
	cells := []table.Cell{measures[countAt]}
	if r.hasTotal {
		cells = append(cells, measures[totalAt])
	}
	var share table.Cell
	if r.weight != 0 {
		share = table.FloatCell(r.weightOf(measures) / r.weight)
	}
	if cells = append(cells, share); r.hasQuantiles {
		cells = append(cells, measures[quantilesAt:]...)
	}
	return cells
}

func (r *ranking) weightOf(measures []table.Cell) float64 {
	return measures[r.weightAt].Number(r.Columns[r.terms+r.weightAt].Kind)
}

func (r *ranking) sheet() *table.Sheet {
	terms, figures := r.columns()
	s := &table.Sheet{Name: r.What, Title: r.title(), Table: table.Table{Columns: slices.Concat(terms, figures)}, Notes: r.notes()}
	for _, row := range r.shown {
		s.Add(slices.Concat(row[:r.terms], r.figures(row[r.terms:]))...)
	}
	if r.Rest != nil && len(r.shown) == len(r.Rows) {
		r.Rest[0] = group.RestCell(&terms[0])
		s.Add(slices.Concat(r.Rest[:r.terms], r.figures(r.Rest[r.terms:]))...)
	}
	return s
}

func (r *ranking) title() string {
	title := r.What + ": " + display.Count(int64(r.count), "event")
	if r.kind != nil && r.count > 0 {
		title = r.What + ": " + r.Choice.Origin(int64(r.count))
	}
	if summed := cmp.Or(r.Sum, "duration"); r.hasTotal && r.count > 0 && (r.kind == nil || r.Sum != "") {
		title += ", with the total of " + summed
	}
	return title
}

func (r *ranking) notes() (notes []string) {
	if len(r.Rows) == 0 {
		return r.whyEmpty()
	}
	if more := r.Rows[len(r.shown):]; len(more) > 0 && r.weight > 0 {
		notes = append(notes, "Not shown: "+display.Count(len(more), "more group")+" with "+display.Percent(r.sum(r.weightAt, more)/r.weight)+"; --limit 0 shows all.")
	}
	if r.Rest != nil {
		notes = append(notes, group.RestNote)
	}
	if passed := r.Choice.PassedOver; len(passed) > 0 {
		notes = append(notes, "Left out "+strings.Join(passed, " and ")+", which would count the same again; --events chooses.")
	}
	if r.Sum == "weight" && slices.Contains(r.types(), "jdk.ObjectAllocationSample") {
		notes = append(notes, "A thread's first sample weighs all that it allocated before the recording. jfrdump top alloc, without --sum, leaves that out.")
	}
	if notes = append(notes, r.known.Thresholds(r.types()...)...); r.kind == nil {
		notes = append(notes, r.known.Throttled(r.types()...)...)
	} else if r.Sum == "" {
		notes = append(notes, r.Choice.Notes()...)
	} else {
		notes = append(notes, r.Choice.Caveats...)
	}
	if len(r.App) > 0 && !slices.ContainsFunc([]string{"site", "line", "caller"}, func(term string) bool { _, used := r.Terms[term]; return used }) {
		notes = append(notes, "--app matters only with site, line or caller, as in --by site.")
	}
	for _, c := range r.Where {
		if n, err := strconv.ParseFloat(c.Value, 64); err == nil && n != 0 && r.Terms[c.Term].Unit == table.Nanoseconds {
			notes = append(notes, c.String()+" has no unit, so it is in nanoseconds.")
		}
	}
	return slices.Concat(notes, r.Notes, r.stackNotes())
}

// types returns the modern names of the event types that were read, or were asked for.
func (r *ranking) types() []string {
	if len(r.Choice.Events) > 0 {
		return r.Choice.Modern
	}
	return r.names.types
}

// stackNotes says why the heaviest group has no frame, if it was to have one.
func (r *ranking) stackNotes() []string {
	i := slices.IndexFunc(r.query.By, func(term string) bool { return term == "site" || term == "method" })
	if i < 0 || r.Rows[0][i].Valid {
		return nil
	}
	switch notes := r.known.WithoutStacks(r.types()...); {
	case notes != nil || r.query.By[i] == "method":
		return notes
	case len(r.App) > 0:
		return []string{"The stacks of the first group have no class that begins with " + strings.Join(r.App, " or ") + "."}
	}
	return []string{"The stacks of the first group are all JDK code, or end before the application's. --by method or --by thread tells them apart."}
}

func (r *ranking) whyEmpty() []string {
	types := r.types()
	if r.kind != nil && r.Types.Empty() && len(r.Choice.Events) == 0 {
		types = r.kind.Usual
	}
	narrowed := "counts for this profile"
	switch {
	case len(r.Where) > 0 && !r.Window.Empty():
		narrowed = "between --from and --to meets --where"
	case len(r.Where) > 0:
		narrowed = "meets --where"
	case !r.Window.Empty():
		narrowed = "lies between --from and --to"
	}
	var notes []string
	if len(types) == 0 {
		notes = append(notes, "--events selects none of this profile's types: "+strings.Join(r.kind.Types(), ", ")+".")
	} else {
		notes = append(notes, r.known.WhyEmpty(narrowed, types...))
	}
	if len(r.Choice.Events) == 0 && len(r.Choice.Others) > 0 {
		notes = append(notes, "The recording has these profiles: "+strings.Join(r.Choice.Others, ", ")+".")
	}
	return append(notes, r.Choice.Notes()...)
}
