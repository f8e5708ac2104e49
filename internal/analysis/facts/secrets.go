package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Secret names a setting whose value looks like a credential. The value is never kept.
type Secret struct{ Place, Name string }

// The places of secrets.
const (
	Property = "system property"
	Variable = "environment variable"
	Argument = "argument"
)

var (
	secretName = regexp.MustCompile(`(?i)pass(word|wd|phrase)|[._-](pass|pwd)$|secret|token($|[^is])|credential|(api|access|private|signing|license|encryption)[._-]?key`)

	// Such a name says where a secret is or how it is used. OLDPWD and PWD are directories, and match neither pattern.
	aboutSecret = regexp.MustCompile(`(?i)(file|path|dir|location|url|uri|endpoint|name|type|provider|enabled|timeout|ttl|length|size)$`)

	// A value can give itself away under any name: a URL with a password, or a list of options.
	secretValue = regexp.MustCompile(`(?i)://[^/:@\s]*:[^/@\s]+@|(password|secret|token)=[^\s&;,]`)

	plainName = regexp.MustCompile(`^[\w.-]{1,100}$`)
)

func (r *reader) settingsOf(t *wire.Type, place string) func(int) {
	key, setting := value.Compile(t, "key"), value.Compile(t, "value")
	return func(p int) { r.findSecret(place, r.text(key, p), r.Text(r.Get(setting, p))) }
}

// findSecretArguments looks at -Dname=value, --name=value and --name value.
func (s *Setup) findSecretArguments(arguments []string) {
	for i, argument := range arguments {
		name, setting, joined := strings.Cut(argument, "=")
		if property, ok := strings.CutPrefix(name, "-D"); ok {
			s.findSecret(Property, property, setting)
			continue
		}
		if !joined && i+1 < len(arguments) && !strings.HasPrefix(arguments[i+1], "-") {
			setting = arguments[i+1]
		}
		// Anything else could itself be the value of the argument before.
		if strings.HasPrefix(name, "-") {
			s.findSecret(Argument, name, setting)
		}
	}
}

func (s *Setup) findSecret(place, name, setting string) {
	if slices.Contains([]string{"", "true", "false", "[REDACTED]"}, setting) || !plainName.MatchString(name) {
		return
	}
	isSecret := secretName.MatchString(name) && !aboutSecret.MatchString(name) || secretValue.MatchString(setting)
	if secret := (Secret{place, name}); isSecret && len(s.Secrets) < mostNames && !slices.Contains(s.Secrets, secret) {
		s.Secrets = append(s.Secrets, Secret{place, strings.Clone(name)})
	}
}
