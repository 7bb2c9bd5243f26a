// Package aftermath finds what a call has added to a worktree's files, where that could not be foreseen.
// docs/reference/matching.md says what it reports and when it keeps silent.
package aftermath

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
	"worldmodel/internal/source"
)

// Effect is what a command may do to a worktree beyond what was foreseen.
type Effect uint8

// The effects, each of which overrides those before it.
const (
	None     Effect = iota
	Writes          // it may write any file
	Restores        // it may bring in text that is not its own, as a checkout does
)

// harmless lists the programs, and after a colon the subcommands, that put no text into a project's files.
// Those that the shell's reader follows to the end, such as cat and grep, need no entry.
const harmless = `find fd tree cd pwd id groups hostname nproc uptime df free ps pgrep pkill kill killall top lsof ss netstat
printenv locale tput clear history alias hash help man info tldr tr seq yes expr bc cal cmp cksum md5sum sha1sum sha256sum shasum
readlink whereis locate cloc tokei scc eza exa lsd ping dig nslookup host ssh open xdg-open jobs disown ulimit export gh glab
shellcheck hadolint yamllint actionlint mypy pyright flake8 pylint staticcheck world-model kubectl journalctl systemctl
git:status,log,diff,show,blame,grep,branch,tag,remote,fetch,push,add,commit,config,describe,shortlog,reflog,notes,help,version
git:rev-parse,rev-list,ls-files,ls-tree,ls-remote,cat-file,merge-base,show-ref,for-each-ref,symbolic-ref,name-rev,check-ignore
git:diff-tree,diff-index,diff-files,range-diff,count-objects,cherry,mv,rm,clean,init,gc,fsck,worktree
go:version,env,list,doc,vet cargo:tree,metadata,search,check npm:ls,list,view,info,outdated,why,whoami,config
pnpm:ls,list,view,info,outdated,why yarn:list,info,why pip:list,show,freeze,check uv:tree brew:list,info,search
docker:ps,images,logs,inspect,version,info,pull,push,stats terraform:validate,show,output`

// restoring lists those that move a worktree to other versions of its files.
const restoring = `git jj hg sl svn gt git-town stg patch gh:checkout,co,sync,merge glab:checkout`

// EffectOf returns the strongest effect among commands, and the folder of the first that has it.
func EffectOf(commands []action.Command) (strongest Effect, dir string) {
	for _, c := range commands {
		if effect := effectOf(c); effect > strongest {
			strongest, dir = effect, command.NewCall(c, "").Folder()
		}
	}
	return strongest, dir
}

func effectOf(c action.Command) Effect {
	if !c.Unforeseen {
		return None
	}
	program, words := command.Key(c.Args[0]), command.Operands(c.Args)
	first := words[:min(1, len(words))]
	switch {
	case len(c.Args) == 2 && source.Listed("--version --help", c.Args[1]):
		return None
	case program == "git" && len(words) > 1 && words[0] == "stash" && source.Listed("list show", words[1]):
		return None
	case program == "git" && lists(harmless, program, first):
		return None
	case lists(restoring, program, words[:min(2, len(words))]):
		return Restores
	case lists(harmless, program, first) && !strings.HasPrefix(c.Args[0], ".") && !execs(program, c.Args):
		return None
	}
	return Writes
}

func execs(program string, args []string) bool {
	return program == "fd" && slices.ContainsFunc(args, func(arg string) bool { return source.Listed("-x -X --exec --exec-batch", arg) })
}

// lists reports whether a table has the program, alone or with one of the words.
func lists(table, program string, words []string) bool {
	for entry := range strings.FieldsSeq(table) {
		name, subcommands, narrowed := strings.Cut(entry, ":")
		if name != program {
			continue
		}
		for subcommand := range strings.SplitSeq(subcommands, ",") {
			if !narrowed || slices.Contains(words, subcommand) {
				return true
			}
		}
	}
	return false
}
