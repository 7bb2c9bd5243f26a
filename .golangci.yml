version: "2"

run:
  build-tags: [e2e]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, gocyclo, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The layers, from the top down. A package imports its own layer and those below it; tests may import any.
      # Each rule lets a layer's own files (&name) and those above it import the layer's packages, and nobody else.
      # So a new package is named twice in its layer's rule. internal/layers tests that the two lists agree.
      rules:
        # The binaries' main packages, and what only tests and measurements use.
        layer-programs:
          files: [$all, "!$test",
            &programs "!**/{cmd/world-model,cmd/world-model-llm,kv/internal/contract,internal/{bench,bench/empty,bench/replay,\
              e2e,e2e/browser,e2e/repeats,e2e/rig,gittest,harnesstest,invented/inventedtest,layers,\
              packaging,pgtest,torture,transcript/transcripttest}}/*.go"]
          deny: [
            pkg: worldmodel/cmd/world-model$, pkg: worldmodel/cmd/world-model-llm$, pkg: worldmodel/kv/internal/contract$,
            pkg: worldmodel/internal/bench$, pkg: worldmodel/internal/bench/empty$, pkg: worldmodel/internal/bench/replay$,
            pkg: worldmodel/internal/e2e$, pkg: worldmodel/internal/e2e/browser$,
            pkg: worldmodel/internal/e2e/repeats$, pkg: worldmodel/internal/e2e/rig$, pkg: worldmodel/internal/gittest$,
            pkg: worldmodel/internal/harnesstest$, pkg: worldmodel/internal/invented/inventedtest$, pkg: worldmodel/internal/layers$,
            pkg: worldmodel/internal/packaging$, pkg: worldmodel/internal/pgtest$, pkg: worldmodel/internal/torture$,
            pkg: worldmodel/internal/transcript/transcripttest$]

        # How people and agents reach the product: the command line, MCP, the dashboard and the memory tool.
        layer-faces:
          files: [$all, "!$test", *programs,
            &faces "!**/{memorytool,internal/{cli,dashboard,loopback,mcp,mcphttp,oldtools,toolkit,views}}/*.go"]
          deny: [
            pkg: worldmodel/memorytool$, pkg: worldmodel/internal/cli$, pkg: worldmodel/internal/dashboard$,
            pkg: worldmodel/internal/loopback$, pkg: worldmodel/internal/mcp$, pkg: worldmodel/internal/mcphttp$,
            pkg: worldmodel/internal/oldtools$, pkg: worldmodel/internal/toolkit$, pkg: worldmodel/internal/views$]

        # What happens at a harness's event. It hands all that needs the three layers below it to a child process.
        layer-hooks:
          files: [$all, "!$test", *programs, *faces,
            &hooks "!**/{cmd/world-model-hook,hooks,internal/hookrun}/*.go"]
          deny: [
            pkg: worldmodel/cmd/world-model-hook$, pkg: worldmodel/hooks$, pkg: worldmodel/internal/hookrun$]

        # One thing that the product does, whichever face asked for it.
        layer-operations:
          files: [$all, "!$test", *programs, *faces,
            &operations "!**/internal/{across,agenda,backtest,check,claudemd,codecheck,codecheck/checkers,commits,consult,\
              correction,demo,depend,doctor,edits,embedding,examples,fixes,history,impact,invented,invented/golang,\
              invented/python,invented/script,learn,lesson/teach,linters,lookup,mine,oldrecord,oldstore,proposal,\
              protect/compare,protect/judge,recallview,relevance,report,reviews,ruleset,ruleview,seeding,team,truth,\
              tuning,upkeep,why}/*.go"]
          deny: [
            pkg: worldmodel/internal/across$, pkg: worldmodel/internal/agenda$, pkg: worldmodel/internal/backtest$,
            pkg: worldmodel/internal/check$, pkg: worldmodel/internal/claudemd$, pkg: worldmodel/internal/codecheck$,
            pkg: worldmodel/internal/codecheck/checkers$, pkg: worldmodel/internal/commits$, pkg: worldmodel/internal/consult$,
            pkg: worldmodel/internal/correction$, pkg: worldmodel/internal/demo$, pkg: worldmodel/internal/depend$,
            pkg: worldmodel/internal/doctor$, pkg: worldmodel/internal/edits$, pkg: worldmodel/internal/embedding$,
            pkg: worldmodel/internal/examples$, pkg: worldmodel/internal/fixes$, pkg: worldmodel/internal/history$,
            pkg: worldmodel/internal/impact$, pkg: worldmodel/internal/invented$, pkg: worldmodel/internal/invented/golang$,
            pkg: worldmodel/internal/invented/python$, pkg: worldmodel/internal/invented/script$, pkg: worldmodel/internal/learn$,
            pkg: worldmodel/internal/lesson/teach$, pkg: worldmodel/internal/linters$, pkg: worldmodel/internal/lookup$,
            pkg: worldmodel/internal/mine$, pkg: worldmodel/internal/oldrecord$, pkg: worldmodel/internal/oldstore$,
            pkg: worldmodel/internal/proposal$, pkg: worldmodel/internal/protect/compare$, pkg: worldmodel/internal/protect/judge$,
            pkg: worldmodel/internal/recallview$, pkg: worldmodel/internal/relevance$, pkg: worldmodel/internal/report$,
            pkg: worldmodel/internal/reviews$, pkg: worldmodel/internal/ruleset$, pkg: worldmodel/internal/ruleview$,
            pkg: worldmodel/internal/seeding$, pkg: worldmodel/internal/team$, pkg: worldmodel/internal/truth$,
            pkg: worldmodel/internal/tuning$, pkg: worldmodel/internal/upkeep$, pkg: worldmodel/internal/why$]

        # The databases, and the engines under them.
        layer-stores:
          files: [$all, "!$test", *programs, *faces, *operations,
            &stores "!**/{kv/badgerkv,kv/pgkv,internal/{code,store}}/*.go"]
          deny: [
            pkg: worldmodel/kv/badgerkv$, pkg: worldmodel/kv/pgkv$, pkg: worldmodel/internal/code$, pkg: worldmodel/internal/store$]

        # Records and their place in a database, and the readers and writers of other people's files. None opens a database.
        layer-formats:
          files: [$all, "!$test", *programs, *faces, *operations, *stores,
            &formats "!**/{installers,kv,internal/{backup,backup/crypt,changeset,claim,console,fixline,github,grammar,index,\
              install,instructions,jsonedit,keys,learned,memory,orders,outline,projects,prose,recall,route,\
              rulefile,syntax,team/feed,team/shared,terms,tomledit,transcript,tsconfig,usage,vectors}}/*.go"]
          deny: [
            pkg: worldmodel/installers$, pkg: worldmodel/kv$, pkg: worldmodel/internal/backup$, pkg: worldmodel/internal/backup/crypt$,
            pkg: worldmodel/internal/changeset$, pkg: worldmodel/internal/claim$, pkg: worldmodel/internal/console$,
            pkg: worldmodel/internal/fixline$, pkg: worldmodel/internal/github$, pkg: worldmodel/internal/grammar$,
            pkg: worldmodel/internal/index$, pkg: worldmodel/internal/install$, pkg: worldmodel/internal/instructions$,
            pkg: worldmodel/internal/jsonedit$, pkg: worldmodel/internal/keys$, pkg: worldmodel/internal/learned$,
            pkg: worldmodel/internal/memory$, pkg: worldmodel/internal/orders$, pkg: worldmodel/internal/outline$,
            pkg: worldmodel/internal/projects$, pkg: worldmodel/internal/prose$, pkg: worldmodel/internal/recall$,
            pkg: worldmodel/internal/route$, pkg: worldmodel/internal/rulefile$, pkg: worldmodel/internal/syntax$,
            pkg: worldmodel/internal/team/feed$, pkg: worldmodel/internal/team/shared$, pkg: worldmodel/internal/terms$,
            pkg: worldmodel/internal/tomledit$, pkg: worldmodel/internal/transcript$, pkg: worldmodel/internal/tsconfig$,
            pkg: worldmodel/internal/usage$, pkg: worldmodel/internal/vectors$]

        # The snapshots, the spool and the notes that hooks use in place of a database.
        layer-working-files:
          files: [$all, "!$test", *programs, *faces, *hooks, *operations, *stores, *formats,
            &working-files "!**/{kv/snapshot,kv/spool,internal/{aftermath,brief,conversation,erase,faults,handiwork,journal,lesson,\
              protect,rulebook,standing,thread}}/*.go"]
          deny: [
            pkg: worldmodel/kv/snapshot$, pkg: worldmodel/kv/spool$, pkg: worldmodel/internal/aftermath$, pkg: worldmodel/internal/brief$,
            pkg: worldmodel/internal/conversation$, pkg: worldmodel/internal/erase$, pkg: worldmodel/internal/faults$,
            pkg: worldmodel/internal/handiwork$, pkg: worldmodel/internal/journal$, pkg: worldmodel/internal/lesson$,
            pkg: worldmodel/internal/protect$, pkg: worldmodel/internal/rulebook$, pkg: worldmodel/internal/standing$,
            pkg: worldmodel/internal/thread$]

        # What a harness's call means, what it will do, and whether that breaks a rule. Nothing here writes.
        layer-calls:
          files: [$all, "!$test", *programs, *faces, *hooks, *operations, *stores, *formats, *working-files,
            &calls "!**/{adapters,internal/{afteredit,anchor,command,condition,correction/cue,foresee,harness,inline,\
              outcome,overlay,patch,rules,sed,shell,source}}/*.go"]
          deny: [
            pkg: worldmodel/adapters$, pkg: worldmodel/internal/afteredit$, pkg: worldmodel/internal/anchor$,
            pkg: worldmodel/internal/command$, pkg: worldmodel/internal/condition$, pkg: worldmodel/internal/correction/cue$,
            pkg: worldmodel/internal/foresee$, pkg: worldmodel/internal/harness$, pkg: worldmodel/internal/inline$,
            pkg: worldmodel/internal/outcome$, pkg: worldmodel/internal/overlay$, pkg: worldmodel/internal/patch$,
            pkg: worldmodel/internal/rules$, pkg: worldmodel/internal/sed$, pkg: worldmodel/internal/shell$,
            pkg: worldmodel/internal/source$]

        # Files, paths, text and plain types.
        layer-basics:
          files: [$all, "!$test", *programs, *faces, *hooks, *operations, *stores, *formats, *working-files, *calls,
            &basics "!**/internal/{action,atomicfile,config,fingerprint,fleeting,git,handover,jsonout,moment,plural,\
              project,redact,spelling,stack,sysfile,terminal,textfile,version}/*.go"]
          deny: [
            pkg: worldmodel/internal/action$, pkg: worldmodel/internal/atomicfile$, pkg: worldmodel/internal/config$,
            pkg: worldmodel/internal/fingerprint$, pkg: worldmodel/internal/fleeting$, pkg: worldmodel/internal/git$,
            pkg: worldmodel/internal/handover$, pkg: worldmodel/internal/jsonout$, pkg: worldmodel/internal/moment$,
            pkg: worldmodel/internal/plural$, pkg: worldmodel/internal/project$, pkg: worldmodel/internal/redact$,
            pkg: worldmodel/internal/spelling$, pkg: worldmodel/internal/stack$, pkg: worldmodel/internal/sysfile$,
            pkg: worldmodel/internal/terminal$, pkg: worldmodel/internal/textfile$, pkg: worldmodel/internal/version$]

        # Every import fails in a package that no layer names.
        give-this-package-a-layer-in-golangci-yml:
          files: [$all, *programs, *faces, *hooks, *operations, *stores, *formats, *working-files, *calls, *basics]
          list-mode: strict
          allow: [nothing$]

        # The hook starts at every tool call, so its layer and the lowest three link no database, network, TOML, Markdown
        # or command-line library.
        the-hook-stays-light:
          files: [$all, "!$test", *programs, *faces, *operations, *stores, *formats]
          list-mode: strict
          allow: [$gostd, worldmodel/, github.com/bmatcuk/doublestar, github.com/gofrs/flock, github.com/tidwall/gjson,
            github.com/tidwall/jsonc, mvdan.cc/sh/v3/syntax]
          deny: [pkg: database/sql, pkg: net$, pkg: net/http]

        badger-stays-in-badgerkv:
          files: [$all, "!**/kv/badgerkv/*.go"]
          deny:
            - pkg: github.com/dgraph-io/
              desc: reach the store through the kv interface
        pgx-stays-in-pgkv:
          files: [$all, "!**/{kv/pgkv,internal/pgtest}/*.go"]
          deny:
            - pkg: github.com/jackc/
              desc: reach the server through the kv interface
        adapters-only-translate:
          files: ["**/adapters/*.go", "!$test"]
          deny:
            - pkg: worldmodel/internal/rules
              desc: an adapter has no policy
        hooks-know-no-harness:
          files: ["**/hooks/*.go", "!$test"]
          deny:
            - pkg: worldmodel/adapters
              desc: hooks read what a harness can do from its description
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [worldmodel]
