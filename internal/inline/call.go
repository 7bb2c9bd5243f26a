package inline

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
)

type arguments []value

// get finds an argument by its keyword or its position.
func (a arguments) get(position int, keyword string) (value, bool) {
	for i, v := range a {
		if v.keyword == "" && i == position || v.keyword != "" && v.keyword == keyword {
			return v, true
		}
	}
	return value{}, false
}

func (a arguments) text(position int) string {
	v, _ := a.get(position, "")
	return v.String()
}

// method calls name on receiver. A plain function has a receiver of the kind nameValue with no text.
func (e *evaluator) method(receiver value, name string, args arguments) value {
	for _, arg := range args {
		if arg.writes { // as in json.dump(data, file)
			e.Files.Append(arg.text, action.Unknown)
		}
	}
	switch receiver.kind {
	case textValue:
		return e.textMethod(receiver.text, name, args)
	case fileValue:
		return e.fileMethod(receiver, name, args)
	case pathValue:
		return e.pathMethod(receiver, name, args)
	case nameValue:
		return e.function(receiver.text, name, args)
	}
	return value{}
}

func (e *evaluator) textMethod(s, name string, args arguments) value {
	old, with := args.text(0), args.text(1)
	switch {
	case name == "toString" || name == "encode" || name == "decode":
		return text(s)
	case name != "replace" && name != "replaceAll" || old == "" || !overlay.Known(old) || !overlay.Known(s):
		return value{}
	}
	count := strings.Count(s, old)
	if limit, given := args.get(2, "count"); given {
		n, err := strconv.Atoi(limit.name())
		if count = min(count, n); err != nil {
			return value{}
		}
	} else if e.language == JavaScript && name == "replace" {
		count = 1
	}
	if !e.Files.Spend(len(s) + count*len(with)) {
		return value{}
	}
	return text(strings.Replace(s, old, with, count))
}

func (e *evaluator) fileMethod(file value, name string, args arguments) value {
	switch {
	case name == "read" && len(args) == 0:
		return text(e.Files.Text(file.text))
	case !file.writes || name == "close" || name == "flush":
	case name == "write":
		e.Files.Append(file.text, args.text(0))
	default:
		e.Files.Append(file.text, action.Unknown)
	}
	return value{}
}

func (e *evaluator) pathMethod(path value, name string, args arguments) value {
	if !e.Files.Spend(128 * len(args)) {
		return value{}
	}
	withPath := append(arguments{{kind: pathValue, text: path.text}}, args...)
	switch name {
	case "resolve", "absolute":
		return path
	case "joinpath":
		return e.joinPath(pathValue, withPath)
	case "touch":
		if target := e.Path(path.text); e.Files.Kind(target) == overlay.Missing {
			e.Files.Write(target, "")
		}
	case "open":
		return e.open(withPath)
	case "write_text", "write_bytes":
		return e.fileFunction("writeFile", withPath)
	case "read_text", "read_bytes":
		return e.fileFunction("readFile", withPath)
	case "unlink", "rename", "replace":
		return e.fileFunction(name, withPath)
	}
	return value{}
}

func (e *evaluator) function(module, name string, args arguments) value {
	switch {
	case name == "require" || name == "__import__":
		return value{kind: nameValue, text: strings.TrimSuffix(strings.TrimPrefix(args.text(0), "node:"), "/promises")}
	case name == "Path":
		return e.joinPath(pathValue, args)
	case name == "join" && module == "path":
		return e.joinPath(textValue, args)
	case name == "str" && module == "":
		return text(args.text(0))
	case name == "chdir":
		e.stopped = true // no later path can be trusted
	case name == "open" && listed(module, "", "io", "codecs", "File"), name == "openSync", name == "fopen":
		return e.open(args)
	case listed(name, "system", "execSync"), module == "subprocess":
		e.spawn(args)
	case listed(module, "os", "shutil", "fs", "File", "FileUtils", "IO", "Deno", "Bun"),
		strings.HasSuffix(name, "Sync"), listed(name, "writeFile", "readFile", "file_put_contents", "file_get_contents"):
		return e.fileFunction(strings.TrimSuffix(name, "Sync"), args)
	}
	return value{}
}

func listed(name string, names ...string) bool { return slices.Contains(names, name) }

func (e *evaluator) fileFunction(name string, args arguments) value {
	path := e.Path(args.text(0))
	switch name {
	case "writeFile", "writeTextFile", "write", "file_put_contents":
		if len(args) > 2 && args[2].kind != textValue && args[2].keyword == "" {
			e.Files.Write(path, action.Unknown) // its options may ask to append
		} else {
			e.Files.Write(path, args.text(1))
		}
	case "appendFile":
		e.Files.Append(path, args.text(1))
	case "readFile", "readTextFile", "read", "file_get_contents":
		e.Files.NoteRead(path)
		return text(e.Files.Text(path))
	case "remove", "unlink", "delete", "rm", "rmtree", "rm_rf":
		e.Files.Remove(path)
	case "rename", "replace", "move", "mv":
		e.Files.Move(path, e.destination(path, args.text(1)))
	case "copy", "copy2", "copyfile", "copyFile", "copytree", "cp":
		e.Files.Copy(path, e.destination(path, args.text(1)))
	}
	return value{}
}

func (e *evaluator) destination(source, name string) string {
	target := e.Path(name)
	if e.Files.Kind(target) == overlay.Folder && e.Files.Kind(source) == overlay.File {
		return filepath.Join(target, filepath.Base(source))
	}
	return target
}

func (e *evaluator) open(args arguments) value {
	name, _ := args.get(0, "file")
	file := value{kind: fileValue, text: e.Path(name.String())}
	mode := "r"
	if given, ok := args.get(1, "mode"); ok {
		mode = given.String()
	}
	switch {
	case !overlay.Known(mode):
		return value{}
	case strings.ContainsAny(mode, "wx"):
		e.Files.Write(file.text, "")
	case strings.Contains(mode, "a"):
		e.Files.Append(file.text, "")
	case strings.Contains(mode, "+"):
		e.Files.NoteRead(file.text)
		e.Files.Write(file.text, action.Unknown)
		return value{}
	default:
		e.Files.NoteRead(file.text)
		return file
	}
	if file.writes = true; e.language != Python { // the writing is done by a block, or by other functions
		e.Files.Append(file.text, action.Unknown)
	}
	return file
}

// spawn starts a command that is given as a list or a string, with no working folder of its own.
func (e *evaluator) spawn(args arguments) {
	command, _ := args.get(0, "args")
	if _, moved := args.get(-1, "cwd"); moved || e.language != Python && len(args) > 1 {
		return
	}
	if command.kind == textValue {
		e.Start([]string{"sh", "-c", command.text})
	}
	if len(command.items) > 0 && e.Files.Spend(16*len(command.items)) {
		words := make([]string, len(command.items))
		for i, item := range command.items {
			words[i] = item.String()
		}
		e.Start(words)
	}
}
