package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Percentage is a flag that takes 25 or 25%, and holds 0.25.
type Percentage float64

// Set implements pflag.Value.
func (p *Percentage) Set(text string) error {
	n, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || n < 0 || math.IsNaN(n) || math.IsInf(n, 0) {
		return errors.New("want a percentage of 0 or more, such as 25%")
	}
	if 0 < n && n < 1 && !strings.HasSuffix(text, "%") {
		return fmt.Errorf("write %.4g%% or %s%%, whichever you mean", n*100, text)
	}
	*p = Percentage(n / 100)
	return nil
}

func (p *Percentage) String() string { return fmt.Sprintf("%.4g%%", float64(*p)*100) }

// Type implements pflag.Value.
func (*Percentage) Type() string { return "percent" }
