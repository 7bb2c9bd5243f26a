package shell

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/overlay"
)

func (r *runner) echo(args []string) status {
	end, escapes := "\n", false
	for args = args[1:]; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		escapes = strings.LastIndex(args[0], "e") > strings.LastIndex(args[0], "E") || escapes && !strings.Contains(args[0], "E")
	}
	if r.fds[1] == nil {
		return succeeded
	}
	text := strings.Join(args, " ") + end
	if escapes {
		text = unescape(text, echoEscapes)
	}
	r.print(text)
	return succeeded
}

func (r *runner) printf(args []string) status {
	target := ""
	if args = args[1:]; len(args) > 1 && args[0] == "-v" {
		target, args = args[1], args[2:]
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return failed
	}
	var out strings.Builder
	for format, rest := args[0], args[1:]; ; {
		text, unused := r.formatOnce(format, rest)
		if out.WriteString(r.counted(text)); len(unused) == 0 || len(unused) == len(rest) {
			break
		}
		rest = unused
	}
	if target != "" {
		r.set(target, out.String())
	} else {
		r.print(out.String())
	}
	return succeeded
}

func (r *runner) formatOnce(format string, args []string) (text string, unused []string) {
	if !r.files.Spend(len(format)) {
		return unknown, nil
	}
	var out strings.Builder
	for format != "" {
		plain, rest, found := strings.Cut(format, "%")
		plain = unescape(plain, quoteEscapes)
		out.WriteString(plain)
		verb := len(rest) - len(strings.TrimLeft(rest, "-+ #0123456789."))
		if !found || verb == len(rest) {
			break
		}
		if format = rest[verb+1:]; rest[verb] == '%' {
			out.WriteByte('%')
			continue
		}
		arg := ""
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		out.WriteString(r.counted(formatValue(rest[:verb], rest[verb], arg)))
	}
	return out.String(), args
}

func formatValue(flags string, verb byte, arg string) string {
	number, err := strconv.Atoi(arg)
	switch {
	case len(flags) > 4 || flags != "" && !overlay.Known(arg):
	case verb == 's':
		return fmt.Sprintf("%"+flags+"s", arg)
	case verb == 'b' && flags == "":
		return unescape(arg, echoEscapes)
	case (verb == 'd' || verb == 'i') && (err == nil || arg == ""):
		return fmt.Sprintf("%"+flags+"d", number)
	}
	return unknown
}

// escapes is a dialect of backslash escapes.
type escapes uint8

const (
	quoteEscapes escapes = iota // $'...' and the format of printf
	echoEscapes                 // echo -e and %b
)

func unescape(text string, dialect escapes) string {
	var out []byte
	for {
		plain, rest, found := strings.Cut(text, `\`)
		if out = append(out, plain...); !found {
			return string(out)
		}
		if dialect == echoEscapes && strings.HasPrefix(rest, "c") {
			return string(out)
		}
		out, text = appendEscape(out, rest, dialect)
	}
}

// appendEscape reads the escape whose backslash came just before text, and returns the text after it.
func appendEscape(out []byte, text string, dialect escapes) ([]byte, string) {
	if text == "" {
		return append(out, '\\'), ""
	}
	c, digits, base, width := text[0], text[1:], 16, 0
	if at := strings.IndexByte(`abeEfnrtv\'"`, c); at >= 0 && (dialect == quoteEscapes || c != '\'' && c != '"') {
		return append(out, "\a\b\x1b\x1b\f\n\r\t\v\\'\""[at]), digits
	}
	switch {
	case c == 'x':
		width = 2
	case c == 'u':
		width = 4
	case c == 'U':
		width = 8
	case c == '0' && dialect == echoEscapes:
		digits, base, width = text, 8, 4
	case dialect == quoteEscapes:
		digits, base, width = text, 8, 3
	}
	for n := min(width, len(digits)); n > 0; n-- {
		if code, err := strconv.ParseUint(digits[:n], base, 31); err == nil && (c == 'u' || c == 'U') {
			return utf8.AppendRune(out, rune(code)), digits[n:]
		} else if err == nil {
			return append(out, byte(code)), digits[n:]
		}
	}
	return append(out, '\\'), text
}
