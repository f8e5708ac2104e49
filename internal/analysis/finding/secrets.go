package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/base/display"
)

var secrets = &check{id: "secrets", run: findSecrets}

func findSecrets(j *jvm) *Finding {
	const mostNames = 8
	var names []string
	for i, s := range j.Secrets {
		if i == mostNames {
			names = append(names, fmt.Sprintf("%d more", len(j.Secrets)-i))
			break
		}
		names = append(names, "the "+s.Place+" "+s.Name)
	}
	if names == nil {
		return nil
	}
	if j.Secrets[0].Name == "" {
		names = []string{display.Count(len(j.Secrets), "setting") + ", which jfrdump analyze names in a terminal"}
	}
	return &Finding{
		Severity: Note, Command: "scrub --secrets",
		Summary: "The recording holds what look like credentials, in " + display.Enumerate(names) + ".",
		Advice:  "Scrub the file before you share it. If it has been shared, change them.",
	}
}
