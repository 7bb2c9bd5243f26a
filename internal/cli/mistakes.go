package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"worldmodel/internal/redact"

	"worldmodel/internal/spelling"
)

const maxSuggestions = 3

// explainMistakes makes a command, and all below it, refuse a wrong word or flag and say what may have been meant.
func explainMistakes(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() { // first, since they inherit the function for flags
		explainMistakes(sub)
	}
	if !cmd.Runnable() { // cobra would answer any word with help, and succeed
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	checkArgs, explainFlag := cmd.Args, cmd.FlagErrorFunc()
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(unknownCommand(cmd, args), clashingFlags(cmd)); err != nil || checkArgs == nil {
			return err
		}
		err := checkArgs(cmd, args)
		if none := cobra.NoArgs(cmd, args); err != nil && none != nil && err.Error() == none.Error() { // which speaks of a command
			return fmt.Errorf("%s takes no arguments, and got %.60q; see `%s --help`", cmd.Name(), redact.Text(args[0]), cmd.CommandPath())
		}
		return err
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if unknown := unknownCommand(cmd, cmd.Flags().Args()); unknown != nil {
			return unknown
		}
		if meant := meantFlags(cmd, err); len(meant) > 0 {
			err = fmt.Errorf("%w (did you mean %s?)", err, strings.Join(meant, " or "))
		}
		return explainFlag(cmd, plainly(cmd, err))
	})
}

// clashingFlags says plainly what cobra would say of flags that exclude each other.
func clashingFlags(cmd *cobra.Command) error {
	err := cmd.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	_, given, isClash := strings.Cut(err.Error(), "none of the others can be; [")
	if !isClash {
		return err
	}
	given, _, _ = strings.Cut(given, "]")
	return fmt.Errorf("give only one of --%s; see `%s --help`", strings.ReplaceAll(given, " ", " and --"), cmd.CommandPath())
}

// plainly rewords the errors about a flag that would not say what to do.
func plainly(cmd *cobra.Command, err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	takesIt := func(sub *cobra.Command) bool { return sub.Flags().Lookup(unknown.GetSpecifiedName()) != nil }
	if isUnknown && slices.ContainsFunc(cmd.Commands(), takesIt) {
		return fmt.Errorf("%w; a command's flags go after its name", err)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, strconv.ErrSyntax) {
		wanted := "a number"
		if invalid.GetFlag().Value.Type() == "bool" {
			wanted = "true or false"
		}
		return fmt.Errorf("--%s takes %s, not %.60q", invalid.GetFlag().Name, wanted, invalid.GetValue())
	}
	return err
}

// unknownCommand is an error if there are words where only the name of a command could stand.
func unknownCommand(parent *cobra.Command, words []string) error {
	if len(words) == 0 || !parent.HasSubCommands() || strings.Contains(parent.Use, " ") {
		return nil
	}
	word := redact.Text(words[0]) // it may be an address with a password, whose command was forgotten
	if meant := meantCommands(parent, words); len(meant) > 0 {
		return fmt.Errorf("unknown command %.60q; did you mean `%s`?", word, strings.Join(meant, "` or `"))
	}
	return fmt.Errorf("unknown command %.60q; see `%s --help`", word, parent.CommandPath())
}

func meantCommands(parent *cobra.Command, words []string) []string {
	word, paths := strings.ToLower(words[0]), map[string][]string{}
	var names []string
	for _, cmd := range parent.Commands() {
		if cmd.Hidden {
			continue
		}
		if len(words) > 1 && cmd.Name() == word+"-"+words[1] {
			return []string{cmd.CommandPath()}
		}
		for _, name := range slices.Concat([]string{cmd.Name()}, cmd.Aliases, cmd.SuggestFor) {
			names, paths[name] = append(names, name), append(paths[name], cmd.CommandPath())
		}
	}
	if known := otherWords(parent, word); known != nil {
		return known
	}
	var meant []string
	for _, name := range resembling(word, names) {
		meant = withNew(meant, paths[name]...)
	}
	return meant
}

// otherWords knows the words of other tools, and the commands that were typed without their parent.
func otherWords(parent *cobra.Command, word string) (meant []string) {
	if parent.HasParent() {
		hasList := slices.Contains(namesOf(parent.Commands()), "list")
		if (word == "list" || word == "ls") && !hasList {
			return []string{parent.CommandPath()}
		}
		return nil
	}
	for _, name := range map[string][]string{
		"init": {"setup"}, "install": {"setup"}, "version": {"--version"}, "index": {"seed"}, "history": {"log", "timeline"},
		"search": {"recall", "query"}, "find": {"recall", "query"}, "add": {"remember", "rule add"},
		"list": {"recent", "rule list"}, "ls": {"recent", "rule list"}, "memory": {"recent", "recall"}, "memories": {"recent", "recall"},
		"delete": {"forget", "rule remove"}, "remove": {"forget", "rule remove"}, "rm": {"forget", "rule remove"},
		"disable": {"pause"}, "enable": {"resume"},
	}[word] {
		meant = append(meant, parent.Name()+" "+name)
	}
	for _, cmd := range parent.Commands() {
		for _, sub := range cmd.Commands() {
			if !cmd.Hidden && (sub.Name() == word || sub.HasAlias(word)) {
				meant = withNew(meant, sub.CommandPath())
			}
		}
	}
	return meant[:min(len(meant), maxSuggestions)]
}

func meantFlags(cmd *cobra.Command, err error) (meant []string) {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return nil
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	word := unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" { // a long flag with one dash
		word, _, _ = strings.Cut(letters, "=")
	}
	for _, name := range resembling(strings.ToLower(word), names) {
		meant = append(meant, "--"+name)
	}
	return meant
}

// resembling returns the names that are fewest slips from a word, or else those of which it is the start or one part.
func resembling(word string, names []string) (found []string) {
	for slips := 0; slips <= spelling.Slips(word) && found == nil; slips++ {
		for _, name := range names {
			if spelling.Distance(word, name, slips) <= slips {
				found = append(found, name)
			}
		}
	}
	if found == nil && len(word) > 1 {
		found = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains("-"+name, "-"+word) })
	}
	if len(found) == 0 { // as install-gemini-cli
		found = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(word, name+"-") })
	}
	return found[:min(len(found), maxSuggestions)]
}
