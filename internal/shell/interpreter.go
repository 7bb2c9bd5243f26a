package shell

import (
	"cmp"
	"strings"

	"worldmodel/internal/inline"
)

func (r *runner) python(args []string) status {
	var o options
	rest := args[1:]
	for len(rest) > 0 && len(rest[0]) > 1 && rest[0][0] == '-' {
		rest = rest[min(1+o.take(rest[0], rest[1:], "c m W X"), len(rest)):]
		// What follows -c or -m is not for Python itself.
		switch last := o.flags[len(o.flags)-1]; last.name {
		case "c":
			return r.inline(last.value, inline.Python, rest)
		case "m":
			return r.start(append([]string{last.value}, rest...), "")
		}
	}
	return r.scriptOperand(options{operands: rest}, inline.Python)
}

func (r *runner) interpreter(args []string) status {
	language, valued, code := inline.JavaScript, "e p r eval print require import input-type", "e p eval print"
	switch args[0] {
	case "ruby":
		language, valued, code = inline.Ruby, "e r I i?", "e"
	case "php":
		language, valued, code = inline.Ruby, "r d", "r"
	}
	o := leadingOptions(args, valued)
	switch {
	case args[0] == "ruby" && o.has("i"):
		return r.rewrite(o.operands)
	case o.has("c l check"):
		return r.unknownOutput()
	case args[0] == "deno" && o.operand(0) == "eval", o.value("p") == "e":
		return r.inline(cmp.Or(o.operand(1), o.operand(0)), language, nil)
	case o.has(code):
		return r.inline(strings.Join(o.values(code), "\n"), language, o.operands)
	}
	return r.scriptOperand(o, language)
}

func (r *runner) scriptOperand(o options, language inline.Language) status {
	if script, ok := r.scriptFile(cmp.Or(o.operand(0), "-")); ok {
		return r.inline(script, language, o.after(1))
	}
	return r.opaque()
}

func (r *runner) inline(code string, language inline.Language, args []string) status {
	inline.Run(code, language, inline.Host{
		Files: r.files,
		Args:  args,
		Path:  r.path,
		Start: func(args []string, dir string) { r.start(args, dir) },
	})
	return r.opaque()
}
