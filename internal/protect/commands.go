package protect

import (
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
)

const program = "world-model"

// Verbs that are no command's name.
const (
	Rates   = "rates"   // promote and demote, of a memory
	Vouches = "vouches" // any command with --confirmer, whose value is the subject
	Unlists = "unlists" // projects remove
	Revives = "revives" // import --again
)

// Order is a run of world-model that may be for the user alone to give.
type Order struct {
	Verb    string // a command, the one under rule, review, projects or team, or one of the verbs above
	Subject string // the id, harness, project or file, if one is named
	Dir     string // where it was started; "" if that is unknown
	Input   string // as far as it is known

	ProjectDir    string // the value of that flag
	User, Project bool   // the flags for the scope
}

// Orders returns those among the commands.
func Orders(commands []action.Command) (orders []Order) {
	isOurs := func(arg string) bool { return strings.Contains(arg, program) }
	if !slices.ContainsFunc(commands, func(c action.Command) bool { return slices.ContainsFunc(c.Args, isOurs) }) {
		return nil
	}
	for _, c := range command.WithLaunched(commands) {
		args := c.Args
		if len(args) > 2 && command.Key(args[0]) == "go" && args[1] == "run" {
			args = args[2:]
		}
		if len(args) == 0 || command.Key(args[0]) != program {
			continue
		}
		if order, ok := readOrder(args[1:]); ok {
			order.Dir, order.Input = c.Dir, c.Input
			orders = append(orders, order)
		}
	}
	return orders
}

func readOrder(args []string) (order Order, ok bool) {
	words, flags := splitArguments(args)
	isSet := func(name string) bool { value, given := flags[name]; return given && (value == "" || isTrue(value)) }
	words = append(words, "", "", "")
	switch words[0] {
	case "pause", "uninstall", "undo", "purge", "rollback", "import", "restore":
		ok = true
	case "dashboard": // whoever reads its token can do all that the page does
		ok = !isSet("--read-only")
	case "migrate": // a merge of its own choosing
		words[0], ok = "merge", true
	case "promote", "demote":
		words[0], ok = Rates, true
	case "projects":
		if words = words[1:]; words[0] == "remove" {
			words[0] = Unlists
		}
		ok = words[0] == Unlists || words[0] == "merge"
	case "team":
		words = words[1:]
		ok = slices.Contains([]string{"join", "leave"}, words[0])
	case "review":
		words = words[1:]
		ok = slices.Contains([]string{"accept", "reject", "edit"}, words[0])
	case "rule", "rules":
		words = words[1:]
		ok = words[1] != "" && slices.Contains([]string{"remove", "mute", "reset", "unmute", "confirm", "promote", "share"}, words[0])
	}
	if words[0] == "import" && isSet("--again") {
		words[0] = Revives
	}
	if name := flags["--confirmer"]; name != "" {
		words, ok = []string{Vouches, name}, true
	}
	order = Order{Verb: words[0], Subject: words[1], ProjectDir: flags["--project-dir"], User: isSet("--user"), Project: isSet("--project")}
	return order, ok && !isSet("--help") && !isSet("-h") && !isSet("--dry-run")
}

// isTrue reads a flag's value as the command line does.
func isTrue(value string) bool {
	on, _ := strconv.ParseBool(value)
	return on
}

func splitArguments(args []string) (words []string, flags map[string]string) {
	flags = map[string]string{}
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		if rest, ok := strings.CutPrefix(args[i], "-C"); ok {
			name, value, hasValue = "--project-dir", strings.TrimPrefix(rest, "="), rest != ""
		}
		switch {
		case name == "--":
			return append(words, args[i+1:]...), flags
		case !strings.HasPrefix(name, "-") || name == "-":
			words = append(words, args[i])
		case !hasValue && (name == "--project-dir" || name == "--config-path" || name == "--target-dir" || name == "--text" || name == "--id" || name == "--confirmer") && i+1 < len(args):
			i++
			flags[name] = args[i]
		default:
			flags[name] = value
		}
	}
	return words, flags
}
