package inline

import (
	"strconv"
	"strings"
)

// whole is the value of an expression, unless more follows that is not understood.
func (e *evaluator) whole() value {
	v := e.expression()
	if e.token.kind != endToken && !e.at("\n", ";", ",", ")", "]", "}") {
		return value{}
	}
	return v
}

func (e *evaluator) expression() value {
	v := e.operand()
	for {
		switch {
		case e.accept("+"), e.token.kind == stringToken && v.kind == textValue:
			v = e.join(v, e.operand())
		case e.accept("/"):
			v = e.joinPath(pathValue, []value{v, e.operand()})
		default:
			return v
		}
	}
}

func (e *evaluator) join(a, b value) value {
	if !e.Files.Spend(len(a.text) + len(b.text)) {
		return value{}
	}
	return text(a.String() + b.String())
}

func (e *evaluator) joinPath(kind valueKind, parts []value) value {
	joined := "."
	for i, part := range parts {
		if !e.Files.Spend(len(joined) + len(part.text)) {
			return value{}
		}
		if i == 0 || strings.HasPrefix(part.String(), "/") {
			joined = part.String()
		} else {
			joined += "/" + part.String()
		}
	}
	return value{kind: kind, text: joined}
}

func (e *evaluator) operand() value {
	first := e.token
	v := e.primary()
	for {
		switch {
		case e.accept("."):
			name := e.advance().text
			if v.kind == listValue && name != "join" && first.kind == wordToken {
				delete(e.vars, first.text) // the method may change the list
			}
			if e.accept("(") {
				v = e.method(v, name, e.list(")"))
			} else {
				v = e.attribute(v, name)
			}
		case v.kind == funcValue && e.accept("("):
			v = e.callFunction(v, e.list(")"))
		case e.accept("("):
			v = e.method(value{kind: nameValue}, v.name(), e.list(")"))
		case e.accept("["):
			v = index(v, e.list("]"))
		default:
			return v
		}
	}
}

func (e *evaluator) primary() value {
	switch {
	case e.token.kind == stringToken:
		return text(e.advance().text)
	case e.token.kind == wordToken:
		name := e.advance().text
		if v, ok := e.vars[name]; ok {
			return v
		}
		return value{kind: nameValue, text: name}
	case e.accept("("):
		items := e.list(")")
		if len(items) == 1 {
			return items[0]
		}
		return value{kind: listValue, items: items}
	case e.accept("["):
		return value{kind: listValue, items: e.list("]")}
	}
	return value{}
}

// list reads the items up to a closing bracket. One that is more than a single expression is unknown.
func (e *evaluator) list(closer string) []value {
	if e.nesting++; e.nesting > maxDepth {
		e.stopped, e.token = true, token{}
	}
	var items []value
	for e.token.kind != endToken && !e.accept(closer) {
		if e.language == JavaScript && closer == ")" && e.accept("{") { // options, which count as keywords
			items = append(items, e.list("}")...)
			e.accept(",")
			continue
		}
		item := e.step()
		for e.token.kind != endToken && !e.accept(",") && !e.at(closer) {
			e.step()
			item = value{keyword: item.keyword}
		}
		if e.Files.Spend(128) {
			items = append(items, item)
		}
	}
	e.nesting--
	return items
}

func (e *evaluator) attribute(v value, name string) value {
	switch {
	case v.kind != nameValue:
		return value{}
	case name == "argv" && e.Files.Spend(128*len(e.Args)):
		items := []value{{}}
		for _, arg := range e.Args {
			items = append(items, text(arg))
		}
		return value{kind: listValue, items: items}
	case name == "promises":
		return v
	}
	return value{kind: nameValue, text: name}
}

func index(v value, subscripts []value) value {
	if len(subscripts) == 1 {
		if at, err := strconv.Atoi(subscripts[0].name()); err == nil && at < len(v.items) {
			return v.items[at]
		}
	}
	return value{}
}
