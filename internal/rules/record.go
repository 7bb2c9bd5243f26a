package rules

import (
	"bytes"
	"encoding/binary"
)

// A record is a rule's line number and the offset of its file's name, followed by its strings, each as a field number, a length and the bytes.
// Empty keys take no room. New fields go at the end of texts or lists.

const firstList = 16 // the field number of lists()[0]

func (r *Rule) texts() [7]*string {
	return [...]*string{&r.ID, &r.Message, (*string)(&r.Enforce), &r.In, &r.Only, (*string)(&r.Origin), &r.Note}
}

func (r *Rule) lists() [16]*[]string {
	return [...]*[]string{
		&r.Forbid, &r.ForbidRegex, &r.ForbidImport, &r.ForbidCommand, &r.ForbidWrite, &r.ForbidRead, &r.Require,
		&r.Paths, &r.Except, &r.Containing, &r.Bad, &r.Good, &r.Before, &r.RunFirst, &r.Families, &r.UnlessVia,
	}
}

func appendRecord(out []byte, r Rule, file int) []byte {
	out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(r.Source.Line)), uint64(file))
	for field, text := range r.texts() {
		if *text != "" {
			out = appendField(out, field, *text)
		}
	}
	for field, list := range r.lists() {
		for _, text := range *list {
			out = appendField(out, firstList+field, text)
		}
	}
	return out
}

func appendField(out []byte, field int, text string) []byte {
	return append(binary.AppendUvarint(append(out, byte(field)), uint64(len(text))), text...)
}

// decodeRecord returns as much of the rule as the record holds intact.
func decodeRecord(record, files []byte) Rule {
	var r Rule
	line, at := binary.Uvarint(record)
	if at <= 0 {
		return r
	}
	file, width := binary.Uvarint(record[at:])
	if at += width; width <= 0 || file > uint64(len(files)) {
		return r
	}
	name, _, _ := bytes.Cut(files[file:], []byte{0})
	r.Source = Source{File: string(name), Line: int(line)}
	whole, texts, lists := string(record), r.texts(), r.lists()
	for at < len(record) {
		field := int(record[at])
		size, width := binary.Uvarint(record[at+1:])
		at += 1 + width
		if width <= 0 || size > uint64(len(record)-at) {
			break
		}
		text := whole[at : at+int(size)]
		at += int(size)
		switch list := field - firstList; {
		case field < len(texts):
			*texts[field] = text
		case list >= 0 && list < len(lists):
			*lists[list] = append(*lists[list], text)
		}
	}
	return r
}

// fileNames holds the name of each file once, ended by a zero byte.
type fileNames struct {
	names   []byte
	offsets map[string]int
}

func (f *fileNames) add(name string) int {
	offset, known := f.offsets[name]
	if !known {
		offset = len(f.names)
		f.names, f.offsets[name] = append(append(f.names, name...), 0), offset
	}
	return offset
}
