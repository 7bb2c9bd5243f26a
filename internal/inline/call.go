package inline

import (
	"cmp"
	"path/filepath"
	"slices"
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
	if file, _ := args.get(-1, "file"); name == "print" && file.writes && len(args) == 2 {
		return e.fileMethod(file, "write", arguments{text(args.text(0) + "\n")})
	}
	e.handOver(args...)
	switch receiver.kind {
	case listValue:
		if name == "join" && len(args) == 1 {
			return e.joinList(receiver, args.text(0))
		}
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

// handOver is for values that go where they are not followed, as the file does in json.dump(data, file).
func (e *evaluator) handOver(values ...value) {
	for _, v := range values {
		if v.writes {
			e.Files.Append(v.text, action.Unknown)
		}
	}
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
		e.Files.Touch(e.path(path.text))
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
	case name == "require" && strings.HasSuffix(args.text(0), ".json"):
		e.Files.NoteRead(e.path(args.text(0)))
	case name == "require" || name == "__import__":
		return value{kind: nameValue, text: strings.TrimSuffix(strings.TrimPrefix(args.text(0), "node:"), "/promises")}
	case name == "Path":
		return e.joinPath(pathValue, args)
	case name == "cwd" || name == "getcwd":
		return value{kind: pathValue, text: cmp.Or(e.path("."), action.Unknown)}
	case name == "dedent" && e.Files.Spend(len(args.text(0))):
		return text(dedent(args.text(0)))
	case listed(name, "join", "resolve") && module == "path":
		return e.joinPath(textValue, args)
	case name == "str" && module == "":
		return text(args.text(0))
	case name == "chdir":
		e.dir = cmp.Or(e.path(args.text(0)), action.Unknown)
	case name == "open" && listed(module, "", "io", "codecs", "File"), name == "openSync", name == "fopen":
		return e.open(args)
	case listed(name, "system", "popen", "execSync", "spawnSync", "execFileSync"),
		module == "subprocess" && listed(name, "run", "call", "check_call", "check_output", "getoutput", "Popen"):
		e.spawn(name, args)
	case listed(module, "os", "shutil", "fs", "File", "FileUtils", "IO", "Deno", "Bun"),
		strings.HasSuffix(name, "Sync"), listed(name, "writeFile", "readFile", "file_put_contents", "file_get_contents"):
		return e.fileFunction(strings.TrimSuffix(name, "Sync"), args)
	}
	return value{}
}

func listed(name string, names ...string) bool { return slices.Contains(names, name) }

func (e *evaluator) fileFunction(name string, args arguments) value {
	path := e.path(args.text(0))
	switch name {
	case "writeFile", "writeTextFile", "write", "file_put_contents":
		_, flagged := args.get(-1, "flag")
		if flagged || len(args) > 2 && args[2].kind != textValue && args[2].keyword == "" {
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
	target := e.path(name)
	if e.Files.Kind(target) == overlay.Folder && e.Files.Kind(source) == overlay.File {
		return filepath.Join(target, filepath.Base(source))
	}
	return target
}

func (e *evaluator) open(args arguments) value {
	name, _ := args.get(0, "file")
	file := value{kind: fileValue, text: e.path(name.String())}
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

// path resolves the name of a file, from where the script has moved to.
func (e *evaluator) path(name string) string { return e.Path(e.fromStart(name)) }

func (e *evaluator) fromStart(name string) string {
	if e.dir == "" || filepath.IsAbs(name) {
		return name
	}
	return e.dir + "/" + name
}

// spawn starts a command that is given as a string or a list, or as a program and a list.
func (e *evaluator) spawn(name string, args arguments) {
	command, _ := args.get(0, "args")
	words, rest := command.items, args[min(1, len(args)):]
	switch {
	case name == "spawnSync" || name == "execFileSync":
		if words = []value{command}; len(rest) > 0 && rest[0].kind == listValue {
			words, rest = append(words, rest[0].items...), rest[1:]
		}
	case command.kind == textValue:
		words = []value{text("sh"), text("-c"), command}
	}
	dir := e.dir
	if given, ok := args.get(-1, "cwd"); ok {
		dir = e.fromStart(given.String())
	} else if slices.ContainsFunc(rest, func(v value) bool { return v.keyword == "" }) {
		dir = action.Unknown // these may be options that name a folder
	}
	if len(words) > 0 && e.Files.Spend(16*len(words)) {
		line := make([]string, len(words))
		for i, word := range words {
			line[i] = word.String()
		}
		e.Start(line, dir)
	}
}
