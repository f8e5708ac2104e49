package parquet

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/jfrkit/jfrkit/internal/output/export"
)

var (
	// Engines skip names that begin with a dot or an underscore, and Windows drops a final dot.
	plainName  = regexp.MustCompile(`^\pL([\pL\pN_$.-]*[\pL\pN_$-])?$`)
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(\.|$)`)
	notWord    = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

const longestFolder = 200 // bytes; file systems allow 255

// folders names the folder of each table so that the tree can be copied to any file system.
type folders struct {
	existing map[string]bool
	owners   map[string]string // by name without case
}

func newFolders(entries []fs.DirEntry) *folders {
	f := &folders{existing: make(map[string]bool), owners: make(map[string]string)}
	for _, e := range entries {
		f.existing[e.Name()] = true
		f.owners[export.FoldCase(e.Name())] = e.Name()
	}
	for _, name := range export.DerivedTables {
		delete(f.existing, name)
		f.owners[export.FoldCase(name)] = ""
	}
	return f
}

// of returns the event type's own name if that is safe and free, and otherwise one made from it.
func (f *folders) of(name string) string {
	// No plain name has a tilde, and the hash keeps apart what the rest makes alike.
	readable, hash := strings.Trim(notWord.ReplaceAllString(name, "_"), "_"), sha256.Sum256([]byte(name))
	substitute := fmt.Sprintf("type-%.64s~%x", readable, hash[:8])
	if len(name) > longestFolder || !plainName.MatchString(name) || deviceName.MatchString(name) || f.existing[substitute] {
		return substitute
	}
	key := export.FoldCase(name)
	if owner, taken := f.owners[key]; taken && owner != name && !f.existing[name] {
		return substitute
	}
	f.owners[key] = name
	return name
}
