package shell

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
)

// scope is the state that a subshell cannot change for its parent. Its slices are never changed in place.
type scope struct {
	dir    string // "" if unknown
	pushed []string
	vars   map[string]variable
	funcs  map[string]*syntax.Stmt
	args   []string // $0, $1 and so on; nil if unknown
	locals []string // the names that the running function has declared

	globstar bool // ** reaches into folders
	errexit  bool // a statement that fails ends the shell
}

type variable struct {
	values   []string // one, unless it is an array
	exported bool
}

func (r *runner) copyScope() scope {
	s := r.scope
	s.vars, s.funcs = nil, nil
	if r.files.Spend(64 * (len(r.vars) + len(r.funcs))) {
		s.vars, s.funcs = maps.Clone(r.vars), maps.Clone(r.funcs)
	}
	return s
}

// isolated runs f as a subshell.
func (r *runner) isolated(f func() status) status {
	outer, fds, flow := r.scope, r.fds, r.flow
	r.scope, r.flow = r.copyScope(), onward
	entry := r.gates.settled()
	result := f()
	r.gates.ifFailed = entry.ifFailed // it may have exited at any point
	r.scope, r.fds, r.flow = outer, fds, flow
	return result
}

// blur forgets whatever differs from other, the state that the shell may be in instead.
func (r *runner) blur(other scope) {
	if r.dir != other.dir {
		r.dir = ""
	}
	for name, v := range r.vars {
		if !slices.Equal(v.values, other.vars[name].values) {
			r.set(name, unknown)
		}
	}
	if !slices.Equal(r.args, other.args) {
		r.args = nil
	}
}

func (r *runner) set(name string, values ...string) {
	if r.vars == nil {
		r.vars = map[string]variable{}
	}
	r.vars[name] = variable{values, r.vars[name].exported}
}

func (r *runner) export(name string) {
	if v, ok := r.vars[name]; ok {
		r.vars[name] = variable{v.values, true}
	}
}

// restore gives the variables with these names the state that they have in from.
func (r *runner) restore(names []string, from map[string]variable) {
	for _, name := range names {
		if v, ok := from[name]; ok && r.vars != nil {
			r.vars[name] = v
		} else {
			delete(r.vars, name)
		}
	}
}

// lookup takes nothing but the home folder from the environment, since the agent's shell has its own.
func (r *runner) lookup(name string) []string {
	if v, ok := r.vars[name]; ok {
		return v.values
	}
	position, err := strconv.Atoi(name)
	switch {
	case name == "HOME":
		return []string{cmp.Or(r.env.Home(), unknown)}
	case name == "PWD":
		return []string{cmp.Or(r.dir, unknown)}
	case r.args == nil:
	case name == "@" || name == "*":
		return r.args[1:]
	case name == "#":
		if overlay.Known(strings.Join(r.args[1:], "")) {
			return []string{strconv.Itoa(len(r.args) - 1)}
		}
	case err == nil && position >= len(r.args):
		if len(r.args) == 1 || overlay.Known(r.args[len(r.args)-1]) {
			return nil
		}
	case err == nil && position >= 0:
		return r.args[position : position+1]
	}
	return []string{unknown}
}

func (r *runner) value(name string) string {
	if values := r.lookup(name); len(values) > 0 {
		return values[0]
	}
	return ""
}

func (r *runner) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	name := a.Name.Value
	switch {
	case a.Index != nil:
		r.substitutionsIn(a)
		r.set(name, unknown)
	case a.Array != nil:
		var values []string
		if a.Append {
			values = slices.Clone(r.lookup(name))
		}
		for _, element := range a.Array.Elems {
			fields := r.fields(element.Value)
			if element.Index != nil {
				fields = []string{unknown}
			}
			values = append(values, fields...)
		}
		if !r.files.Spend(16 * len(values)) {
			values = []string{unknown}
		}
		r.set(name, values...)
	case a.Append:
		r.set(name, r.counted(r.value(name)+r.literal(a.Value)))
	default:
		r.set(name, r.literal(a.Value))
	}
}

func (r *runner) declare(clause *syntax.DeclClause) {
	variant := clause.Variant.Value
	exports, plain := variant == "export", variant != "nameref"
	for _, a := range clause.Args {
		if a.Name == nil {
			flags := r.literal(a.Value)
			exports = exports || strings.HasPrefix(flags, "-") && strings.Contains(flags, "x")
			plain = plain && !strings.ContainsAny(flags, "nilu")
			continue
		}
		if r.assign(a); !plain {
			r.set(a.Name.Value, unknown)
		}
		if exports {
			r.export(a.Name.Value)
		} else if variant != "readonly" && !slices.Contains(r.locals, a.Name.Value) && r.files.Spend(16*len(r.locals)) {
			r.locals = append(slices.Clip(r.locals), a.Name.Value)
		}
	}
}

// counted returns text if it is within the limit on all the text of a call.
func (r *runner) counted(text string) string {
	if !r.files.Spend(len(text)) {
		return unknown
	}
	return text
}
