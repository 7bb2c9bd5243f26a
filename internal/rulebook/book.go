// Package rulebook gives a hook the rules and settings in force without parsing the files that hold them.
// The world-model binary compiles those files, and the hook keeps the result until one of them changes.
package rulebook

import (
	"encoding/binary"
	"errors"
	"strconv"
	"strings"

	"worldmodel/internal/config"
	"worldmodel/internal/rules"
)

// layoutVersion changes with the fields of Encode.
const layoutVersion = 1

var errOtherVersion = errors.New("world-model and world-model-hook are of different versions; install both again")

// Book is all that a hook needs from a worktree's rule files and the user's settings.
type Book struct {
	Rules    *rules.Set
	Config   config.Config
	Problems []string // in those files, each with its place
	Version  string   // differs whenever the files may
}

// Encode compiles a book.
func Encode(all []rules.Rule, settings config.Config, problems []string) []byte {
	var data []byte
	for _, field := range []string{format(), strconv.Itoa(settings.BriefTokens), settings.HeadlessAsk, strings.Join(problems, "\x00")} {
		data = appendField(data, []byte(field))
	}
	return append(data, rules.Compile(all)...)
}

func decode(data []byte) (Book, error) {
	var fields [4][]byte
	for i := range fields {
		fields[i], data = cutField(data)
	}
	tokens, err := strconv.Atoi(string(fields[1]))
	if err != nil || string(fields[0]) != format() {
		return Book{}, errOtherVersion
	}
	book := Book{Config: config.Config{BriefTokens: tokens, HeadlessAsk: string(fields[2])}}
	if len(fields[3]) > 0 {
		book.Problems = strings.Split(string(fields[3]), "\x00")
	}
	book.Rules, err = rules.Load(data)
	return book, err
}

func empty() Book {
	return Book{Rules: new(rules.Set), Config: config.Default()}
}

func format() string {
	return strconv.Itoa(layoutVersion) + "." + strconv.Itoa(rules.FormatVersion)
}

func appendField(data, field []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

// cutField returns nothing at all for data that is cut short.
func cutField(data []byte) (field, rest []byte) {
	size, width := binary.Uvarint(data)
	if width <= 0 || size > uint64(len(data)-width) {
		return nil, nil
	}
	return data[width:][:size], data[width:][size:]
}
