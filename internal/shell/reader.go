package shell

import (
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/source"
)

// reader covers the programs that show or pass on the content of files.
func reader(name string) model {
	switch name {
	case "cat":
		return (*runner).cat
	case "head", "tail":
		return (*runner).headOrTail
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		return (*runner).grep
	case "awk":
		return (*runner).awk
	case "jq", "yq":
		return (*runner).query
	case "sort", "shuf", "uniq", "iconv", "base64", "xxd":
		return (*runner).filter
	case "less", "more", "most", "bat", "batcat", "nl", "tac", "rev", "cut", "paste", "join", "comm", "column", "fold",
		"fmt", "pr", "expand", "od", "hexdump", "hd", "strings", "base32", "zcat", "view", "json.tool":
		return (*runner).show
	case "diff", "sdiff", "colordiff":
		return (*runner).diff
	case "openssl":
		return (*runner).openssl
	}
	return nil
}

// noteReads is for programs that refuse a folder.
func (r *runner) noteReads(names []string) {
	for _, name := range names {
		if path := r.path(name); r.files.Kind(path) == overlay.File {
			r.files.NoteRead(path)
		}
	}
}

// noteTrees is for programs that read a folder whole.
func (r *runner) noteTrees(names []string) {
	for _, name := range names {
		r.files.NoteRead(r.path(name))
	}
}

// contents joins the files, or without any gives standard input.
func (r *runner) contents(names []string) string {
	if len(names) == 0 {
		return r.input()
	}
	var text strings.Builder
	for _, name := range names {
		if text.Len() > overlay.MaxFileSize {
			return unknown
		}
		text.WriteString(r.content(name))
	}
	return text.String()
}

func (r *runner) show(args []string) status {
	r.noteReads(parseOptions(args, "").operands)
	return r.unknownOutput()
}

func (r *runner) diff(args []string) status {
	if o := parseOptions(args, "x X I U C L exclude exclude-from label"); !o.has("q brief") {
		r.noteTrees(o.operands)
	}
	return r.unknownOutput()
}

func (r *runner) openssl(args []string) status {
	for i := 2; i < len(args); i++ {
		switch args[i-1] {
		case "-in":
			r.noteReads(args[i : i+1])
		case "-out", "-keyout":
			r.write(r.openOutput(args[i], false), unknown)
		}
	}
	return r.unknownOutput()
}

func (r *runner) cat(args []string) status {
	o := parseOptions(args, "")
	if r.noteReads(o.operands); !o.only("u") {
		return r.unknownOutput()
	}
	if r.fds[1] != nil {
		r.print(r.contents(o.operands))
	}
	return likely
}

func (r *runner) headOrTail(args []string) status {
	if len(args) > 1 && len(args[1]) > 1 && args[1][0] == '-' && strings.Trim(args[1][1:], "0123456789") == "" {
		args = slices.Concat([]string{args[0], "-n", args[1][1:]}, args[2:])
	}
	o := parseOptions(args, "n c s lines bytes")
	r.noteReads(o.operands)
	given := "10"
	if o.has("n lines") {
		given = o.value("n lines")
	}
	count, err := strconv.ParseInt(given, 10, 31)
	if r.fds[1] == nil || err != nil || !o.only("n lines q") || len(o.operands) > 1 {
		return r.unknownOutput()
	}
	text := r.contents(o.operands)
	if !overlay.Known(text) {
		return r.unknownOutput()
	}
	total := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	switch n := int(count); {
	case args[0] == "head" && given[0] == '-':
		r.print(text[:lineStart(text, total+n)])
	case args[0] == "head":
		r.print(text[:lineStart(text, n)])
	case given[0] == '+':
		r.print(text[lineStart(text, n-1):])
	default:
		r.print(text[lineStart(text, total-max(n, -n)):])
	}
	return likely
}

// lineStart is the offset after the first n lines.
func lineStart(text string, n int) int {
	offset := 0
	for line := range strings.Lines(text) {
		if n--; n < 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

func (r *runner) awk(args []string) status {
	o := leadingOptions(args, "F v f i e field-separator assign file include source")
	files := o.operands
	if !o.has("f e file source") {
		files = o.after(1)
	}
	if o.value("i include") == "inplace" {
		return r.rewrite(files)
	}
	r.noteReads(files)
	return r.unknownOutput()
}

func (r *runner) query(args []string) status {
	o := parseOptions(args, "f L o p I from-file indent arg.. argjson.. slurpfile.. rawfile..")
	if args[0] == "yq" && o.has("i inplace in-place") {
		return r.rewrite(o.operands)
	}
	if args[0] == "yq" || o.has("f from-file") || len(o.operands) == 1 && r.fds[0] == nil {
		r.noteReads(o.operands)
	} else {
		r.noteReads(o.after(1))
	}
	return r.unknownOutput()
}

// filter covers the readers that can be told of a file to write.
func (r *runner) filter(args []string) status {
	valued := "o output"
	switch args[0] {
	case "sort":
		valued += " k t T S key field-separator"
	case "iconv":
		valued += " f t from-code to-code"
	case "uniq":
		valued = "f s w skip-fields skip-chars check-chars"
	case "xxd":
		valued, args = "c g l s o n R", shortenXxdOptions(args)
	}
	o := parseOptions(args, valued)
	inputs, output := o.operands, o.value("o output")
	if args[0] == "uniq" || args[0] == "xxd" {
		inputs, output = o.operands[:min(1, len(o.operands))], o.operand(1)
	}
	if r.noteReads(inputs); output == "" || output == "-" {
		return r.unknownOutput()
	}
	r.files.Write(r.path(output), unknown)
	return likely
}

// shortenXxdOptions keeps the 16 of -len 16 from being taken for the input, and so the input for the output.
func shortenXxdOptions(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if source.Listed("-cols -groupsize -len -seek -offset -name", arg) {
			args[i] = arg[:2]
		}
	}
	return args
}
