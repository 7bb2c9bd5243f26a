package rules

import (
	"slices"

	"worldmodel/internal/command"
)

func (c *checker) checkCommands(r *Rule, within reach) {
	for _, text := range r.ForbidCommand {
		pattern, err := command.Parse(text)
		if err != nil || !pattern.FitsAmong(c.Commands) {
			continue
		}
		for i, run := range c.Commands {
			if len(run.Args) == 0 || command.Key(run.Args[0]) != pattern.Key() {
				continue
			}
			call := c.call(i)
			if !pattern.Matches(call) || slices.ContainsFunc(r.UnlessVia, call.IsStartedBy) ||
				!c.forCommands(within, r.hasFileKeys()).allows(c.place(call.Folder(), true)) {
				continue
			}
			what := "runs " + quote(text)
			if held := slices.IndexFunc(r.Containing, call.Holds); held >= 0 {
				what += " with " + quote(r.Containing[held])
			} else if len(r.Containing) > 0 {
				continue
			}
			c.found = append(c.found, Violation{Rule: *r, What: what})
			return
		}
	}
}

func (c *checker) call(i int) *command.Call {
	if c.calls == nil {
		c.calls = make([]*command.Call, len(c.Commands))
	}
	if c.calls[i] == nil {
		c.calls[i] = command.NewCall(c.Commands[i], c.Home)
	}
	return c.calls[i]
}

func (r *Rule) hasContentKeys() bool { return len(r.Forbid)+len(r.ForbidRegex)+len(r.ForbidImport) > 0 }

func (r *Rule) hasFileKeys() bool {
	return r.hasContentKeys() || len(r.ForbidWrite)+len(r.ForbidRead)+len(r.Require) > 0
}
