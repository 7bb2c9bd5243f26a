package inline

import (
	"maps"
	"strings"
)

// frame is what a running Python function has declared and returned.
type frame struct {
	globals  []string
	returned []value
}

// pythonStatement reads a def, for, global or return, if one comes next.
func (e *evaluator) pythonStatement() bool {
	switch {
	case e.accept("def"):
		e.define()
	case e.depth == 0 && e.accept("for"): // within braces, it is part of a comprehension
		e.loop()
	case e.accept("global"):
		e.globals = append(e.globals, e.names()...)
	case e.accept("return"):
		e.returned = append(e.returned, e.whole())
	default:
		return false
	}
	return true
}

// names reads a, b and so on.
func (e *evaluator) names() []string {
	var names []string
	for e.token.kind == wordToken && !e.at("in") {
		names = append(names, e.advance().text)
		e.accept(",")
	}
	return names
}

// block takes what follows the next colon on its line, and the deeper lines after that.
func (e *evaluator) block() (body string, branches bool) {
	for e.token.kind != endToken && (!e.at(":", "\n") || e.depth > 0) {
		e.advance()
	}
	if !e.at(":") {
		return "", false
	}
	body = e.rest
	for indent := e.indent; e.token.kind != endToken; {
		e.advance()
		branches = branches || e.at("if", "continue", "break")
		if !e.at("\n") {
			continue
		}
		if next := strings.TrimLeft(e.rest, " \t\r"); e.indent <= indent && next != "" && next[0] != '\n' && next[0] != '#' {
			break
		}
	}
	return body[:len(body)-len(e.rest)], branches
}

func (e *evaluator) define() {
	name := e.advance().text
	var parameters []value
	for starts := true; e.token.kind != endToken && e.depth > 0; {
		if starts && e.token.kind == wordToken {
			parameters = append(parameters, value{keyword: e.token.text})
		}
		starts = e.depth == 1 && e.at("(", ",")
		e.advance()
	}
	body, _ := e.block()
	e.vars[name] = value{kind: funcValue, text: body, items: parameters}
}

func (e *evaluator) callFunction(function value, args arguments) value {
	if !e.Files.Spend(128 * (len(e.vars) + len(function.items)*(1+len(args)))) {
		return value{}
	}
	outer, caller := maps.Clone(e.vars), e.frame
	for i, parameter := range function.items {
		arg, _ := args.get(i, parameter.keyword)
		arg.keyword = ""
		e.vars[parameter.keyword] = arg
	}
	e.frame = frame{}
	e.run(function.text)
	for _, name := range e.globals {
		outer[name] = e.vars[name]
	}
	// The function may have changed any list.
	maps.DeleteFunc(outer, func(_ string, v value) bool { return v.kind == listValue })
	returned := e.returned
	if e.vars, e.frame = outer, caller; len(returned) == 1 {
		return returned[0]
	}
	return value{}
}

// loop runs its body for each item of a known list. A body that may pass over some items runs once, for an unknown one.
func (e *evaluator) loop() {
	names := e.names()
	if !e.accept("in") {
		e.forgetNames()
		return
	}
	items := e.expression().items
	whole := e.at(":")
	body, branches := e.block()
	if len(items) == 0 || branches || !whole {
		items = []value{{}}
	}
	for _, item := range items {
		parts := item.items
		if len(names) == 1 {
			parts = []value{item}
		}
		for i, name := range names {
			if e.vars[name] = (value{}); len(parts) == len(names) {
				e.vars[name] = parts[i]
			}
		}
		if e.run(body); !e.Files.Spend(128 * len(names)) {
			return
		}
	}
}
