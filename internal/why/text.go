package why

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	maxLine   = 400
	maxPlaces = 5
)

// page is an answer being written out.
type page struct {
	strings.Builder
	advised map[string]bool // the rules whose remedies have been given
}

func (p *page) line(depth int, parts ...string) {
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
	p.WriteString(strings.Repeat("  ", depth) + terminal.Clip(text, maxLine) + "\n")
}

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
}

// Text is the answer for a person.
func (a Answer) Text() string {
	p := &page{advised: map[string]bool{}}
	switch a.Kind {
	case Command:
		p.verdict("`"+a.Subject+"` "+a.Verdicts[0].prospect()+".", a.Verdicts[0])
	case File:
		p.file(a)
	case Memory:
		p.briefs(a)
	default:
		p.past(a)
		p.briefs(a)
	}
	if len(a.Notes) > 0 {
		p.gap()
	}
	for _, note := range a.Notes {
		p.line(0, note)
	}
	return p.String()
}

func (p *page) past(a Answer) {
	for _, f := range a.Rules {
		p.rule(0, f)
	}
	for _, v := range a.Verdicts {
		p.gap()
		p.line(0, v.At.Local().Format(time.DateTime), v.Harness, v.Tool, v.Call)
		p.verdict("The call "+v.outcome()+".", v)
	}
	if len(a.Verdicts)+len(a.Briefs) == 0 {
		p.gap()
		p.line(0, "No verdict is on record. Give `why` a command or a file to see the one that it would get.")
	}
}

func (p *page) file(a Answer) {
	for _, v := range a.Verdicts {
		p.verdict(strings.ToUpper(v.Call[:1])+v.Call[1:]+" "+a.Subject+" "+v.prospect()+".", v)
	}
	p.gap()
	if len(a.Rules) == 0 {
		p.line(0, "No rule is about its text.")
		return
	}
	p.line(0, "Its text answers to:")
	for _, f := range a.Rules {
		f.Reason, f.Remedies = f.Note, nil
		p.rule(1, f)
	}
}

func (p *page) verdict(heading string, v Verdict) {
	p.line(0, heading)
	for rest := v.Findings; len(rest) > 0; {
		same := 1
		for same < len(rest) && rest[same].Rule == rest[0].Rule && rest[same].Source == rest[0].Source {
			same++
		}
		p.rule(1, rest[:same]...)
		rest = rest[same:]
	}
}

// rule writes a rule once, with each of the places that break it.
func (p *page) rule(depth int, places ...Finding) {
	f := places[0]
	p.line(depth, f.Rule, f.Level, f.Source.String())
	detail := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				p.line(depth+1, fmt.Sprintf("%-9s%s", label, text))
				label = ""
			}
		}
	}
	detail("says", terminal.Flat(f.Message, maxLine))
	detail("matches", f.Matches...)
	for _, place := range places[:min(len(places), maxPlaces)] {
		detail("the call", place.what())
	}
	if len(places) > maxPlaces {
		detail("", fmt.Sprint("and ", len(places)-maxPlaces, " more"))
	}
	detail("level", f.Reason)
	if f.Now == gone {
		f.Now = "this project has no such rule"
	}
	detail("now", f.Now)
	if !p.advised[f.Rule] && len(f.Remedies) > 0 {
		p.advised[f.Rule] = true
		detail("options", f.Remedies...)
	}
}

func (f Finding) what() string {
	if f.Path == "" || strings.Contains(f.Found, "`"+f.Path+"`") {
		return f.Found
	}
	return f.Found + ", at " + rules.Source{File: f.Path, Line: f.Line}.String()
}
