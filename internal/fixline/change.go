package fixline

import (
	"slices"
	"strings"
)

// Change is one file before and after. It is for one goroutine.
type Change struct {
	Before, After *Code

	pairs    map[string]bool // of neighbouring tokens, around what has changed
	shape    string
	assigned map[string]bool // the tokens on both sides of each = after it
}

// Compare reads both texts of a file.
func Compare(name, before, after string) *Change {
	return &Change{Before: Read(name, before), After: Read(name, after)}
}

// IsLayout reports whether nothing but layout and comments has changed.
func (c *Change) IsLayout() bool { return c.Before.tokens == c.After.tokens }

func (c *Change) gain(tokens string) int {
	return strings.Count(c.After.tokens, tokens) - strings.Count(c.Before.tokens, tokens)
}

// Has reports whether the code has a line of a fix.
func (c *Code) Has(l Line) bool { return c.find(l) >= 0 }

// Numbers returns where the code has the lines of a fix, in order.
func (c *Code) Numbers(lines []string) (numbers []int) {
	for _, text := range lines {
		if l, ok := Parse(text); ok && c.Has(l) {
			number, _ := c.lineOf(c.find(l))
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// find returns the offset of a line among the tokens, or -1.
func (c *Code) find(l Line) int {
	if at := strings.Index(c.tokens, l.inContext()); at >= 0 {
		return at + len(l.before)
	} else if l.known == byContext {
		return -1
	}
	return strings.Index(c.tokens, l.tokens)
}

// Loss is a line of a fix that a change takes away.
type Loss struct {
	Number int    // in the text before; 0 if that is not known
	Text   string // "" likewise

	tokens     string
	expression string // what of them may be given a name, and moved alone
}

// Loses looks for a line in the file that it was written in.
func (c *Change) Loses(l Line) (Loss, bool) {
	all := c.Before.tokens
	if at := strings.Index(all, l.inContext()); at >= 0 {
		return c.losesAt(l, at+len(l.before))
	}
	if count := strings.Count(all, l.tokens); count == 1 && l.known != byContext {
		return c.losesAt(l, strings.Index(all, l.tokens))
	} else if count > 0 || l.known != byShape {
		return Loss{}, false
	}
	if c.shape == "" {
		c.shape = blanked(all)
	}
	if shape := blanked(l.inContext()); strings.Count(c.shape, shape) == 1 {
		return c.losesAt(l, strings.Index(c.shape, shape)+len(l.before))
	}
	return Loss{}, false
}

// LosesMoved looks for a line of another file, which takes more proof that it is the same. It is quick to say no.
func (c *Change) LosesMoved(l Line) (Loss, bool) {
	all := c.Before.tokens
	if c.pairs == nil {
		c.pairs = map[string]bool{}
		head, tail := commonEnds(all, c.After.tokens)
		for at := max(0, head-maxTokens); at+2*width <= min(len(all), len(all)-tail+maxTokens); at += width {
			c.pairs[all[at:at+2*width]] = true
		}
	}
	for at := 0; at+2*width <= len(l.tokens); at += width {
		if !c.pairs[l.tokens[at:at+2*width]] {
			return Loss{}, false
		}
	}
	if len(l.tokens) < 2*width || !c.Before.Has(l) {
		return Loss{}, false
	}
	hasNeighbour := l.before != "" && strings.Contains(all, l.before+l.tokens) || l.after != "" && strings.Contains(all, l.tokens+l.after)
	if !l.IsDistinctive() && !hasNeighbour {
		return Loss{}, false
	}
	return c.Loses(l)
}

// LosesUnread is Loses for a line that the file is known to have had, although its text before lacks it.
func (c *Change) LosesUnread(l Line) (Loss, bool) {
	if strings.Contains(c.Before.tokens, l.tokens) {
		return Loss{}, false
	}
	whole := Change{Before: &Code{tokens: c.Before.tokens + l.tokens}, After: c.After}
	return whole.losesAt(l, len(c.Before.tokens))
}

func (c *Change) losesAt(l Line, at int) (Loss, bool) {
	loss := Loss{tokens: c.Before.tokens[at : at+len(l.tokens)]}
	if c.gain(loss.tokens) >= 0 || strings.Contains(c.After.tokens, l.inContext()) {
		return Loss{}, false
	}
	bugIsBack := l.was != "" && c.gain(l.was) > 0
	// Where the statement still begins as it did, its end has changed, and nothing has moved.
	if from, to := expressionIn(loss.tokens); !bugIsBack && from < to && c.gain(loss.tokens[:to]) < 0 && !strings.Contains(l.was, l.tokens[from:to]) {
		loss.expression = loss.tokens[from:to]
	}
	if !bugIsBack && (c.keepsCore(l, loss.tokens) || c.extends(loss.tokens) || c.renames(loss.tokens) || c.hasExpression(loss, 0)) {
		return Loss{}, false
	}
	loss.Number, loss.Text = c.Before.lineOf(at)
	return loss, true
}

// Gains reports whether the change puts in what another has lost.
func (c *Change) Gains(loss Loss) bool {
	return c.gain(loss.tokens) > 0 || c.hasExpression(loss, 1) || len(loss.tokens) >= distinctive &&
		(c.renames(loss.tokens) || c.After.countSpread(loss.tokens) > c.Before.countSpread(loss.tokens))
}

// hasExpression reports whether a lost line's expression is gained so many times, or is there with other names.
func (c *Change) hasExpression(loss Loss, gained int) bool {
	return loss.expression != "" && (c.gain(loss.expression) >= gained || len(loss.expression) >= distinctive && c.renames(loss.expression))
}

// keepsCore reports whether only those parts of a line have changed that the fix left as they were.
func (c *Change) keepsCore(l Line, tokens string) bool {
	head, tail := commonEnds(l.tokens, l.was)
	return l.was != "" && c.gain(tokens[max(0, head-width):min(len(tokens), len(tokens)-tail+width)]) >= 0
}

// extends reports whether a line has only had words put into it.
func (c *Change) extends(tokens string) bool {
	return c.After.countSpread(tokens) >= c.Before.countSpread(tokens)
}

// countSpread counts the places that have the tokens in order, with a few others between them.
// It ignores their kinds, since a qualifier turns a variable into a member.
func (c *Code) countSpread(tokens string) int {
	ends := map[int]bool{}
	for start := 0; start < len(c.tokens); start += width {
		at, rest, limit := start, tokens, min(len(c.tokens), start+2*len(tokens)+2*margin)
		if c.tokens[at+1:at+width] != rest[1:width] {
			continue
		}
		for ; at < limit && rest != ""; at += width {
			if c.tokens[at+1:at+width] == rest[1:width] {
				rest = rest[width:]
			}
		}
		if rest == "" {
			ends[at] = true
		}
	}
	return len(ends)
}

// renames reports whether the change puts in the same line with other names.
func (c *Change) renames(tokens string) bool {
	all := c.After.tokens
	head, tail := commonEnds(c.Before.tokens, all)
	for at := max(0, head-len(tokens)); at+len(tokens) <= len(all) && at < len(all)-tail; at += width {
		now := all[at : at+len(tokens)]
		if names, ok := c.renaming(tokens, now); ok && c.gain(now) > 0 && c.bearsOut(names, now) {
			return true
		}
	}
	return false
}

// renaming returns the new name for each old one, if two runs differ in nothing else. A constant may get a name.
func (c *Change) renaming(old, now string) (map[string]string, bool) {
	for at := 0; at < len(old); at += width {
		a, b := old[at:at+width], now[at:at+width]
		if a != b && (a[0] != b[0] || a[0] == fixed) && (a[0] != fixed || b[0] != variable || !c.names(a, b)) {
			return nil, false
		}
	}
	to, from := map[string]string{}, map[string]string{}
	for at := 0; at < len(old); at += width {
		a, b := old[at:at+width], now[at:at+width]
		if to[a] != "" && to[a] != b || from[b] != "" && from[b] != a {
			return nil, false
		}
		to[a], from[b] = b, a
	}
	return to, true
}

// names reports whether the change assigns a constant to a new name.
func (c *Change) names(constant, name string) bool {
	if c.assigned == nil {
		c.assigned = map[string]bool{}
		all, equals := c.After.tokens, tokenOf("=")
		for at := width; at+2*width <= len(all); at += width {
			if all[at:at+width] == equals {
				c.assigned[all[at-width:at]+all[at+width:at+2*width]] = true
			}
		}
	}
	return c.assigned[name+constant] && !strings.Contains(c.Before.tokens, name)
}

// bearsOut wants each new name to turn up beyond the line too. One need not, since a rename may take several edits.
func (c *Change) bearsOut(names map[string]string, line string) bool {
	doubts := 0
	for old, now := range names {
		if old == now || c.gain(now) > strings.Count(line, now) {
			continue
		}
		if doubts++; old[0] == member && strings.Contains(c.After.tokens, old) {
			return false
		}
	}
	return doubts <= 1
}
