package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func (r *runner) xargs(args []string) status {
	o := leadingOptions(args, "a d E I J L n P s i? l? e? arg-file delimiter max-args max-procs max-chars")
	command := o.operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	marker := o.value("I J")
	if o.has("i replace") {
		marker = cmp.Or(o.value("i replace"), "{}")
	}
	eager := r.eager
	r.eager = touchesFiles(command[0])
	items := r.xargsItems(o, marker != "")
	r.eager = eager
	size, err := strconv.Atoi(o.value("n max-args L"))
	if marker != "" {
		size = 1
	} else if err != nil || size < 1 {
		size = len(items)
	}
	for batch := range slices.Chunk(items, size) {
		if marker == "" {
			r.startFound(slices.Concat(command, batch), "")
		} else {
			r.startFound(r.filledIn(command, marker, batch[0]), "")
		}
	}
	return likely
}

// xargsItems gives one unknown item for none, so that the command is reported all the same.
func (r *runner) xargsItems(o options, wholeLines bool) []string {
	text := r.content(cmp.Or(o.value("a arg-file"), "-"))
	separator := unescape(o.value("d delimiter"), quoteEscapes)
	if o.has("0 null") {
		separator = "\x00"
	} else if wholeLines {
		separator = cmp.Or(separator, "\n")
	}
	var items []string
	if separator == "" {
		items = splitQuoted(text)
	} else {
		items = slices.DeleteFunc(strings.SplitN(text, separator, maxFields+2), func(item string) bool { return item == "" })
	}
	if len(items) > maxFields {
		r.exceedFields()
		items = nil
	}
	if len(items) == 0 {
		return []string{unknown}
	}
	return items
}

func (r *runner) filledIn(command []string, marker, item string) []string {
	if !r.files.Spend(16 * len(command)) {
		return nil
	}
	filled := make([]string, len(command))
	for i, arg := range command {
		if filled[i] = unknown; r.files.Spend(len(arg) + strings.Count(arg, marker)*len(item)) {
			filled[i] = strings.ReplaceAll(arg, marker, item)
		}
	}
	return filled
}

// startFound runs a command on operands that were searched for.
func (r *runner) startFound(command []string, dir string) {
	in, bulk := r.fds[0], r.bulk
	r.fds[0], r.bulk = nil, true
	r.start(command, dir)
	r.fds[0], r.bulk = in, bulk
}

// splitQuoted splits at white space outside quotes, as xargs and env -S do.
func splitQuoted(text string) []string {
	var words []string
	var word []byte
	quote, begun := byte(0), false
	for i := 0; i < len(text) && len(words) <= maxFields; i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '\'' || c == '"':
			quote, begun = c, true
		case c == ' ' || c == '\t' || c == '\n':
			if begun {
				words, word, begun = append(words, string(word)), word[:0], false
			}
		case c == '\\' && i+1 < len(text):
			i++
			word, begun = append(word, text[i]), true
		default:
			word, begun = append(word, c), true
		}
	}
	if begun {
		words = append(words, string(word))
	}
	return words
}
