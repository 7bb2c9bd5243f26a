package sed

import (
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
)

type machine struct {
	*Script
	input          string
	line           int
	lineBreak      string // what ended the line that was read last
	holdBreak      string // the same for the hold space
	pattern, hold  string
	appended       string
	appends        bool
	out            strings.Builder
	owesBreak      bool         // the last output lacked its line break, which any further output must follow
	ranges         map[int]int  // for each command whose range is open, the line at which it opened
	closed         map[int]bool // the commands whose range has ended
	replaced, quit bool
	failed         bool
}

// ending is how a pass through the script ends.
type ending uint8

const (
	goOn ending = iota
	printed
	deleted
	restarted // without reading a line
)

// Apply returns what the script makes of text.
func (s *Script) Apply(text string) string {
	if s == nil || !overlay.Known(text) {
		return action.Unknown
	}
	m := machine{Script: s, input: text, ranges: map[int]int{}, closed: map[int]bool{}}
	if !s.Whole {
		m.holdBreak = "\n"
	}
	for i, c := range s.commands {
		if m.pay(1); c.from.kind == 'n' && c.from.line == 0 {
			m.ranges[i] = 0
		}
	}
	for end := goOn; !m.failed && !m.quit && (end == restarted || m.input != ""); {
		if end != restarted {
			m.pattern, m.replaced = m.readLine(), false
		}
		if end = m.pass(); end == printed && !m.Quiet {
			m.emit(m.pattern, m.lineBreak)
		}
		m.flush()
	}
	if m.failed {
		return action.Unknown
	}
	return m.out.String()
}

func (m *machine) pay(n int) bool {
	m.failed = m.failed || !m.spend(n)
	return !m.failed
}

func (m *machine) readLine() string {
	m.line++
	end := strings.IndexByte(m.input, '\n') + 1
	if end == 0 || m.Whole {
		end = len(m.input)
	}
	line := m.input[:end]
	m.input, m.lineBreak = m.input[end:], ""
	if !m.perl && !m.Whole && strings.HasSuffix(line, "\n") {
		line, m.lineBreak = line[:end-1], "\n"
	}
	return line
}

func (m *machine) emit(text, lineBreak string) {
	if !m.pay(1 + len(text)) {
		return
	}
	if m.owesBreak {
		m.out.WriteByte('\n')
	}
	m.out.WriteString(text)
	m.out.WriteString(lineBreak)
	m.owesBreak = lineBreak == "" && !m.perl && !m.Whole
}

// emitLines writes text that ends in a line break.
func (m *machine) emitLines(text string) {
	m.emit(text, "")
	m.owesBreak = false
}

func (m *machine) flush() {
	if m.appends {
		m.emitLines(m.appended)
		m.appended, m.appends = "", false
	}
}

func (m *machine) pass() ending {
	for at := 0; at < len(m.commands) && m.pay(2); at++ {
		c := &m.commands[at]
		switch selected := m.selects(at) != c.negated; {
		case !selected && c.name == '{', selected && c.name == 'b':
			at = c.jump
		case !selected:
		case c.name == 't' && m.replaced:
			at, m.replaced = c.jump, false
		default:
			if end := m.execute(at); end != goOn {
				return end
			}
		}
	}
	return printed
}

func (m *machine) selects(at int) bool {
	c := &m.commands[at]
	if c.to.kind == 0 {
		return c.from.kind == 0 || m.matches(c.from)
	}
	start, open := m.ranges[at]
	starts := !open && m.matches(c.from)
	if !open {
		// A numbered line may pass without the command's turn. The range then opens late, and once.
		late := c.from.kind == 'n' && m.line > c.from.line
		if start = m.line; !starts && !late || c.from.kind == 'n' && m.closed[at] {
			return false
		}
	}
	var closes bool
	switch c.to.kind {
	case 'n':
		closes = m.line >= c.to.line
	case '+':
		closes = m.line >= start+c.to.line
	default:
		closes = (open || c.to.kind == '$') && m.matches(c.to)
	}
	if m.ranges[at] = start; closes {
		delete(m.ranges, at)
		m.closed[at] = true
	}
	return starts || c.to.kind != 'n' || m.line <= c.to.line
}

func (m *machine) matches(a address) bool {
	switch {
	case a.kind == '$':
		return m.input == ""
	case a.kind == '/':
		matches, ok := a.expression.find(m.pattern, 1, m.spend)
		m.failed = m.failed || !ok
		return len(matches) > 0
	case a.step > 0:
		return m.line >= a.line && (m.line-a.line)%a.step == 0
	}
	return m.line == a.line
}

func (m *machine) execute(at int) ending {
	switch c := &m.commands[at]; c.name {
	case 's':
		if m.substitute(&c.substitution) {
			if m.replaced = true; c.prints {
				m.emit(m.pattern, m.lineBreak)
			}
		}
	case 'a':
		m.appended, m.appends = m.joined(m.appended, c.text), true
	case 'i':
		m.emitLines(c.text)
	case 'c':
		if _, open := m.ranges[at]; !open {
			m.emitLines(c.text)
		}
		return deleted
	case 'd':
		return deleted
	case 'q':
		m.quit, m.appends = true, true // which ends the last line
		return printed
	case 'Q':
		m.quit, m.appends = true, false
		return deleted
	case 'n', 'N':
		return m.nextLine(c.name == 'N')
	case 'D':
		var more bool
		if _, m.pattern, more = strings.Cut(m.pattern, "\n"); more {
			return restarted
		}
		return deleted
	default:
		m.shuffle(c)
	}
	return goOn
}

func (m *machine) nextLine(joins bool) ending {
	if m.input == "" {
		m.quit = true
		return printed
	}
	if !joins && !m.Quiet {
		m.emit(m.pattern, m.lineBreak)
	}
	if m.flush(); joins {
		m.pattern = m.joined(m.pattern, "\n"+m.readLine())
	} else {
		m.pattern = m.readLine()
	}
	return goOn
}

// shuffle covers the commands that only print or rearrange the two spaces.
func (m *machine) shuffle(c *command) {
	switch c.name {
	case 'p':
		m.emit(m.pattern, m.lineBreak)
	case 'P':
		if first, _, more := strings.Cut(m.pattern, "\n"); more {
			m.emit(first, "\n")
		} else {
			m.emit(first, m.lineBreak)
		}
	case '=':
		m.emit(strconv.Itoa(m.line), "\n")
	case 'h':
		m.hold, m.holdBreak = m.pattern, m.lineBreak
	case 'H':
		m.hold, m.holdBreak = m.joined(m.hold, "\n"+m.pattern), m.lineBreak
	case 'g':
		m.pattern, m.lineBreak = m.hold, m.holdBreak
	case 'G':
		m.pattern, m.lineBreak = m.joined(m.pattern, "\n"+m.hold), m.holdBreak
	case 'x':
		m.pattern, m.hold = m.hold, m.pattern
		m.lineBreak, m.holdBreak = m.holdBreak, m.lineBreak
	case 'y':
		if from, to := []rune(c.text), []rune(c.mapped); m.pay((1 + len(m.pattern)) * (1 + len(from))) {
			m.pattern = strings.Map(func(r rune) rune {
				if at := slices.Index(from, r); at >= 0 {
					return to[at]
				}
				return r
			}, m.pattern)
		}
	}
}

func (m *machine) joined(a, b string) string {
	if !m.pay(len(a)/16 + len(b)) {
		return ""
	}
	return a + b
}
