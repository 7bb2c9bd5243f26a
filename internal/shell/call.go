package shell

import "mvdan.cc/sh/v3/syntax"

func (r *runner) define(c *syntax.FuncDecl) {
	if r.funcs == nil {
		r.funcs = map[string]*syntax.Stmt{}
	}
	if c.Name != nil {
		r.funcs[c.Name.Value] = c.Body
	}
}

func (r *runner) call(assigns []*syntax.Assign, args []string) status {
	if len(args) == 0 {
		result := succeeded
		for _, a := range assigns {
			steps := r.steps
			if r.assign(a); r.steps != steps {
				result = likely // it has the status of its substitution
			}
		}
		return result
	}
	if len(assigns) > 0 {
		outer := r.copyScope().vars
		names := make([]string, len(assigns))
		for i, a := range assigns {
			r.assign(a)
			names[i] = a.Name.Value
			r.export(names[i])
		}
		defer r.restore(names, outer)
	}
	if body := r.funcs[args[0]]; body != nil {
		return r.callFunction(body, args)
	}
	return r.run(args)
}

func (r *runner) callFunction(body *syntax.Stmt, args []string) status {
	outer := r.copyScope()
	r.args, r.locals = args, nil
	result := r.stmt(body)
	r.restore(r.locals, outer.vars)
	r.args, r.locals = outer.args, outer.locals
	if r.flow == returning {
		r.flow = onward
	}
	if result == succeeded || result == failed {
		return unsure // it may have returned early, in a branch that was only perhaps taken
	}
	return result
}
