package shell

import (
	"cmp"
	"strconv"
	"strings"

	"worldmodel/internal/patch"
)

func (r *runner) applyPatch(args []string) status {
	text := strings.Join(args[1:], " ")
	if text == "" {
		text = r.input()
	}
	sections, err := patch.ParseCodex(text)
	r.err = cmp.Or(r.err, err)
	patch.Apply(sections, r.files, r.path)
	return r.unknownOutput()
}

func (r *runner) patch(args []string) status {
	o := parseOptions(args, "p i d o r F B z V strip input directory output reject-file fuzz")
	if o.has("dry-run C check") {
		return r.unknownOutput()
	}
	return r.within(o.value("d directory"), func() status {
		if o.has("o output") {
			r.files.Write(r.path(o.value("o output")), unknown)
			return likely
		}
		diff := r.content(cmp.Or(o.value("i input"), o.operand(1), "-"))
		if diff == unknown {
			return r.rewrite([]string{o.operand(0)})
		}
		return r.applyDiff(diff, o.value("p strip"), o.has("R reverse"), o.operand(0))
	})
}

// applyDiff drops as many leading folders as strip says, or without it all. A target overrides the diff's own paths.
func (r *runner) applyDiff(diff, strip string, reverse bool, target string) status {
	count, err := strconv.Atoi(cmp.Or(strip, "-1"))
	if err != nil || !r.files.Spend(4*len(diff)) {
		return r.opaque()
	}
	patch.Apply(patch.ParseUnified(diff, reverse), r.files, func(name string) string {
		for n := count; n != 0 && name != ""; n-- {
			_, rest, found := strings.Cut(name, "/")
			if !found && count < 0 {
				break
			}
			name = rest
		}
		return r.path(cmp.Or(target, name))
	})
	return r.unknownOutput()
}
