package oldtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/journal"
	"worldmodel/internal/oldrecord"
)

type simulateInput struct {
	File        string `json:"file_path"`
	Description string `json:"change_description"`
}

type reached struct {
	File   string `json:"file_path"`
	Kind   string `json:"kind"`
	Weight string `json:"weight"`
}

type pastOutcome struct {
	File   string         `json:"file"`
	Test   string         `json:"test_name"`
	Passed bool           `json:"passed"`
	At     oldrecord.Time `json:"timestamp"`
}

type simulated struct {
	File        string        `json:"file_path"`
	Description string        `json:"change_description"`
	Reached     []reached     `json:"blast_radius"`
	Outcomes    []pastOutcome `json:"historical_outcomes"`
	Confidence  float64       `json:"confidence"`
	noted
}

func (c call) simulateChange(ctx context.Context, in simulateInput) (out simulated, err error) {
	const least, perSource = 0.4, 0.2
	report, err := c.impactOf(ctx, in.File, &out.noted)
	if err != nil {
		return out, err
	}
	var all []reached
	for _, p := range partnersOf(report.Cut(maxListed / 2)) {
		all = append(all, reached{p.File, "co_edit", strconv.Itoa(p.Count)})
	}
	for _, d := range report.Dependents {
		all = append(all, reached{d.Path, "import", strconv.Itoa(max(1, len(d.Names)))})
	}
	out.File, out.Description, out.Reached = in.File, short(in.Description), fitting(&out.noted, all, maxListed)
	files := []string{report.File}
	for _, r := range out.Reached {
		files = append(files, r.File)
	}
	work, err := c.work(ctx)
	out.Outcomes = fitting(&out.noted, outcomesAfter(work, files), maxListed)
	out.Confidence = rounded(least + perSource*float64(min(1, len(out.Reached))+min(1, len(out.Outcomes))))
	return out, err
}

// outcomesAfter lists the runs that followed an edit of one of the files. Of one that a hook saw pass, only the runner is known.
func outcomesAfter(work []journal.Event, files []string) (all []pastOutcome) {
	for _, event := range work {
		at := slices.IndexFunc(files, func(file string) bool { return follows(event, file) })
		if at < 0 {
			continue
		}
		for i, full := range slices.Concat(event.Tests.Failing, event.Tests.Passing) {
			_, name := oldrecord.SplitTest(full)
			all = append(all, pastOutcome{files[at], name, i >= len(event.Tests.Failing), timeOf(event.At)})
		}
		if len(event.Tests.Failing)+len(event.Tests.Passing) == 0 {
			all = append(all, pastOutcome{files[at], event.Tests.Runner, !event.Failed, timeOf(event.At)})
		}
	}
	return all
}

func follows(event journal.Event, file string) bool {
	return event.Tests != nil && slices.ContainsFunc(event.Tests.Edits, func(e journal.Edit) bool { return e.Path == file })
}

type failuresInput struct {
	Files []string `json:"file_paths"`
}

type likelyFailure struct {
	Name string         `json:"test_name"`
	Rate float64        `json:"failure_rate"`
	Runs int            `json:"sample_size"`
	Last oldrecord.Time `json:"last_failure"`
	File oldrecord.Text `json:"test_file"`
}

type likelyFailures struct {
	Files []string        `json:"file_paths"`
	Tests []likelyFailure `json:"likely_failing_tests"`
	noted
}

func (c call) predictTestFailures(ctx context.Context, in failuresInput) (out likelyFailures, err error) {
	if out.Files = in.Files; len(in.Files) > maxFiles {
		return out, fmt.Errorf("one call takes at most %d files; split the list", maxFiles)
	}
	work, err := c.work(ctx)
	if err != nil {
		return out, err
	}
	var all []likelyFailure
	var covering []string
	for _, path := range in.Files {
		report, err := c.impactOf(ctx, path, &out.noted)
		if err != nil {
			return out, err
		}
		for _, t := range report.Tests {
			if t.Failures == 0 && !slices.Contains(covering, t.Name) {
				covering = append(covering, t.Name)
			}
			last := slices.IndexFunc(work, func(e journal.Event) bool { return follows(e, report.File) && slices.Contains(e.Tests.Failing, t.Name) })
			if rate := float64(t.Failures) / float64(max(1, t.Runs)); rate > likelyRate && last >= 0 {
				file, name := oldrecord.SplitTest(t.Name)
				all = append(all, likelyFailure{name, rounded(rate), t.Runs, timeOf(work[last].At), oldrecord.Text(cmp.Or(file, t.File))})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b likelyFailure) int { return cmp.Or(cmp.Compare(b.Rate, a.Rate), b.Runs-a.Runs) })
	seen := map[[2]string]bool{}
	out.Tests = fitting(&out.noted, slices.DeleteFunc(all, func(t likelyFailure) (isRepeat bool) {
		key := [2]string{t.Name, string(t.File)}
		isRepeat, seen[key] = seen[key], true
		return isRepeat
	}), maxListed)
	if len(covering) > 0 {
		out.note("These tests cover the files: " + strings.Join(covering, ", "))
	}
	return out, nil
}
