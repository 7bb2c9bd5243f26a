// Package plural words a number of things.
package plural

import (
	"fmt"
	"strings"
)

// Count gives "1 rule", "2 rules" and "0 pinned memories". The noun must be regular.
func Count[N int | uint64](n N, noun string) string {
	switch stem, endsInY := strings.CutSuffix(noun, "y"); {
	case n == 1:
	case endsInY && strings.TrimRight(stem, "aeiou") == stem:
		noun = stem + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
