// Package doctor finds out why world-model might not be guarding or briefing, and says how to mend it.
package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"worldmodel/internal/console"
	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

// Status says whether a check needs the user.
type Status string

// Only a Fault makes a report unhealthy.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// Check is one thing that was looked at.
type Check struct {
	Area   string `json:"area"` // "programs", "settings", "project", "rules", "store", "backups", "team", "code", "model", "vectors", "linters", "hooks" or the name of a harness
	Status Status `json:"status"`
	Text   string `json:"text"`
	Fix    string `json:"fix,omitempty"`
}

// Report lists the checks, area by area.
type Report struct {
	Healthy bool     `json:"healthy"`
	Checks  []Check  `json:"checks"`
	Fixed   []string `json:"fixed,omitzero"` // what Mend did beforehand, if it was called
}

func newReport(areas ...[]Check) Report {
	checks := slices.Concat(areas...)
	return Report{Checks: checks, Healthy: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fault })}
}

// Print writes the report for a person.
func (r Report) Print(out io.Writer, palette console.Palette) {
	const areaWidth, statusWidth = 10, 7
	area, faults := "", 0
	for _, check := range r.Checks {
		heading, status := check.Area, string(check.Status)
		if heading == area {
			heading = ""
		}
		tone := map[Status]console.Tone{OK: console.Good}[check.Status]
		if check.Status == Fault {
			status, tone = strings.ToUpper(status), console.Bad
			faults++
		}
		area = check.Area
		fmt.Fprintf(out, "%-*s%s%s\n", areaWidth, heading, palette.Paint(tone, fmt.Sprintf("%-*s", statusWidth, status)), terminal.Line(check.Text))
		if check.Fix != "" {
			fmt.Fprintf(out, "%*sFix: %s\n", areaWidth+statusWidth, "", terminal.Line(check.Fix))
		}
	}
	if r.Fixed != nil && len(r.Fixed) == 0 {
		fmt.Fprint(out, "\nNothing was mended.")
	}
	for _, line := range r.Fixed {
		fmt.Fprint(out, "\nMended: ", terminal.Line(line))
	}
	if faults == 0 {
		fmt.Fprintln(out, "\nNo faults.")
	} else {
		fmt.Fprintf(out, "\n%s.\n", plural.Count(faults, "fault"))
	}
}
