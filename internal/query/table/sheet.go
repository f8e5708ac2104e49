package table

// A Sheet is the answer to one question: a table, and what people need to know to read it.
type Sheet struct {
	Name, Title string // such as "hot-methods", and a line that says what it shows
	Table
	Notes []string // sentences

	// Upright has people see each row as a list of headings and values.
	Upright bool

	// Continued says that the rows follow on from those of the sheet before, under the same columns.
	Continued bool
}
