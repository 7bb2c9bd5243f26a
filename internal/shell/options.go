package shell

import (
	"strings"

	"worldmodel/internal/source"
)

// options is a program's arguments, read the way getopt_long does.
type options struct {
	flags    []flag
	operands []string
}

type flag struct{ name, value string } // the name has no dashes

// parseOptions reads args after the program's name. valued lists, between spaces, the names that take a value.
// A name that ends in ? takes only a value that is attached, and one that ends in two dots takes two values.
func parseOptions(args []string, valued string) options { return scanOptions(args, valued, false) }

// leadingOptions stops at the first operand, as a program that runs another does.
func leadingOptions(args []string, valued string) options { return scanOptions(args, valued, true) }

func scanOptions(args []string, valued string, leading bool) options {
	var o options
	for rest := args[1:]; len(rest) > 0; {
		arg := rest[0]
		switch {
		case arg == "--":
			o.operands = append(o.operands, rest[1:]...)
			return o
		case len(arg) > 1 && arg[0] == '-':
			rest = rest[min(1+o.take(arg, rest[1:], valued), len(rest)):]
		case leading:
			o.operands = rest
			return o
		default:
			o.operands, rest = append(o.operands, arg), rest[1:]
		}
	}
	return o
}

// take reads one argument of flags and returns how many of the following ones are its values.
func (o *options) take(arg string, following []string, valued string) int {
	next := ""
	if len(following) > 0 {
		next = following[0]
	}
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, value, attached := strings.Cut(long, "=")
		used := 0
		if !attached && source.Listed(valued, name) {
			value, used = next, 1
		} else if source.Listed(valued, name+"..") {
			used = 2
		}
		o.flags = append(o.flags, flag{name, value})
		return used
	}
	for i := 1; i < min(len(arg), 32); i++ {
		name, value := arg[i:i+1], arg[i+1:]
		switch takes := source.Listed(valued, name); {
		case takes && value == "":
			o.flags = append(o.flags, flag{name, next})
			return 1
		case takes || source.Listed(valued, name+"?"):
			o.flags = append(o.flags, flag{name, value})
			return 0
		}
		o.flags = append(o.flags, flag{name: name})
	}
	return 0
}

func (o options) has(names string) bool { return len(o.values(names)) > 0 }

// value is that of the last flag with one of the names, or "".
func (o options) value(names string) string {
	if values := o.values(names); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (o options) values(names string) []string {
	var values []string
	for _, f := range o.flags {
		if source.Listed(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// only reports whether every flag is one of the names.
func (o options) only(names string) bool { return len(o.values(names)) == len(o.flags) }

// after returns the operands but the first n.
func (o options) after(n int) []string { return o.operands[min(n, len(o.operands)):] }

// operand returns the one at n, or "".
func (o options) operand(n int) string {
	if n < len(o.operands) {
		return o.operands[n]
	}
	return ""
}
