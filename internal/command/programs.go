package command

// knowledge is what is known of a program, or of one of its subcommands.
type knowledge struct {
	name string // "git", "git push", or several with commas between

	// options are separated by spaces, and the spellings of one by commas. A closing = means that it takes a value,
	// and ? that it takes one only in the same word. "-D>--delete>--force" stands for two others.
	options string

	// aliases are other spellings of the subcommands below it, each list ending in the usual one.
	// A + in that one stands between words.
	aliases string

	groups string // those subcommands below it that have subcommands of their own
	style  style
}

type style uint8

const (
	subcommands style = 1 << iota // its first operand is a subcommand; with plain, either may be true
	plain                         // no operand is a subcommand
	oneDash                       // -name is one option, the same as --name
	passesOn                      // what follows its first operand belongs to what it runs
	packages                      // its operands are packages, perhaps with versions
	refspecs                      // its operands are git's refspecs
	optionalRun                   // "run x" may be written "x"
)

const (
	packageOptions = "-g,--global -D,--dev,--save-dev -O,--optional,--save-optional -E,--exact,--save-exact --registry= --tag= "
	pipOptions     = "-r,--requirement= -c,--constraint= -e,--editable -U,--upgrade -i,--index-url= --extra-index-url= " +
		"-t,--target= -f,--find-links= -y,--yes "
	containerOptions = "-d,--detach -i,--interactive -t,--tty -e,--env= -v,--volume= -p,--publish= -w,--workdir= -u,--user= " +
		"-l,--label= -m,--memory= -h,--hostname= --name= --net,--network= --mount= --entrypoint= --env-file= --platform= " +
		"--cap-add= --cap-drop= --device= --gpus= --cpus= --restart= --pid= --ipc= --add-host= --security-opt= --pull= --shm-size= " +
		"--ulimit= --dns= --expose= --link= --tmpfs= --sysctl= --runtime= --group-add= --volumes-from= --userns= --log-driver= --log-opt="

	// switches take no value in any program, so the word after one is never its value.
	switches = "-v --verbose -q --quiet -s --silent --debug -y --yes --force --json --dry-run --help --all --global"

	// folderOptions make a program work in another folder.
	folderOptions = "git:-C make:--directory npm:--prefix pnpm:--dir yarn:--cwd bun:--cwd go:-C uv:--directory terraform:-chdir tofu:-chdir"
)

var programs = [...]knowledge{
	{
		name: "git", style: subcommands, aliases: "stage,add",
		options: "-C= -c= --git-dir= --work-tree= --namespace= --config-env= -P,--no-pager",
		groups:  "stash remote worktree submodule lfs notes reflog bisect sparse-checkout subtree",
	},
	{name: "git add", options: "-A,--all -f,--force -u,--update -p,--patch -i,--interactive -n,--dry-run -N,--intent-to-add"},
	{name: "git branch", options: "-d,--delete -f,--force -m,--move -c,--copy -D>--delete>--force -M>--move>--force -r,--remotes -a,--all -u,--set-upstream-to="},
	{name: "git checkout", options: "-f,--force -b= -B= -p,--patch -t,--track -m,--merge --orphan="},
	{name: "git clean", options: "-f,--force -n,--dry-run -i,--interactive -e,--exclude= -q,--quiet"},
	{
		name: "git commit",
		options: "-n,--no-verify -m,--message= -F,--file= -a,--all -s,--signoff -S,--gpg-sign? -u,--untracked-files? -e,--edit " +
			"-C,--reuse-message= -c,--reedit-message= -t,--template= -p,--patch --author= --date= --trailer= --fixup= --squash= --cleanup=",
	},
	{name: "git config", options: "-f,--file= -l,--list -e,--edit"},
	{name: "git fetch", options: "-f,--force -p,--prune -t,--tags --depth="},
	{name: "git log,git show,git diff", options: "-n,--max-count= -p,--patch -S= -G= --grep= --author= --staged,--cached"},
	{name: "git merge,git pull", options: "-m= -F,--file= -s,--strategy= -X,--strategy-option= -S,--gpg-sign? -r,--rebase -f,--force"},
	{name: "git push", style: refspecs, options: "-f,--force -d,--delete -u,--set-upstream -n,--dry-run -o,--push-option= --repo= --branches,--all"},
	{name: "git rebase", options: "-i,--interactive -x,--exec= -s,--strategy= -X,--strategy-option= -f,--force-rebase -S,--gpg-sign? --onto="},
	{name: "git restore", options: "-s,--source= -S,--staged -W,--worktree -p,--patch"},
	{name: "git rm,git mv,git worktree,git submodule", options: "-f,--force -n,--dry-run -b="},
	{name: "git remote", aliases: "rm,remove"},
	{name: "git stash", aliases: "save,push", options: "-m,--message= -u,--include-untracked -a,--all -k,--keep-index -p,--patch"},
	{name: "git switch", options: "-c,--create= -C,--force-create= -f,--discard-changes,--force -d,--detach"},
	{name: "git tag", options: "-d,--delete -f,--force -a,--annotate -s,--sign -m,--message= -F,--file= -l,--list"},
	{
		name: "gh", style: subcommands, aliases: "cs,codespace",
		options: "-R,--repo= -t,--title= -b,--body= -F,--body-file= -H,--head= -B,--base= -y,--yes",
		groups:  "pr issue repo release run workflow secret variable auth gist label cache codespace project",
	},
	{name: "gh pr", aliases: "new,create co,checkout ls,list"},
	{name: "gh pr merge", options: "-s,--squash -r,--rebase -m,--merge -d,--delete-branch"},
	{name: "gh api", options: "-X,--method= -f,--raw-field= -F,--field= -H,--header= -q,--jq="},

	{
		name: "npm", style: subcommands | packages, groups: "run cache config audit pkg dist-tag owner token",
		options: packageOptions + "-C,--prefix= -w,--workspace= -f,--force -S,--save -y,--yes -ws,--workspaces --loglevel= --cache= --userconfig= --omit= --location= --otp= --access=",
		aliases: "i,add,in,ins,inst,insta,instal,isnt,isnta,isntal,isntall,install clean-install,ic,install-clean,isntall-clean,ci " +
			"un,unlink,remove,rm,r,uninstall up,upgrade,udpate,update run-script,rum,urn,run x,exec ln,link c,config " +
			"info,show,v,view list,ls create,innit,init t,tst,test,run+test start,run+start stop,run+stop restart,run+restart",
	},
	{
		name: "pnpm", style: subcommands | packages | optionalRun, groups: "run store config",
		options: packageOptions + "-C,--dir= -F,--filter= -r,--recursive -w,--workspace-root -f,--force --reporter= --loglevel=",
		aliases: "i,install rm,un,uninstall,remove up,upgrade,update run-script,run t,tst,test ls,list ln,link",
	},
	{name: "yarn", style: subcommands | packages | optionalRun, options: packageOptions + "--cwd= --cache-folder= --mutex=", groups: "run global cache config npm"},
	{
		name: "bun", style: subcommands | packages, groups: "run pm",
		options: "-d,-D,--dev -g,--global --cwd= -F,--filter= -c,--config=", aliases: "i,install a,add rm,remove",
	},
	{name: "pip", style: subcommands | packages, options: pipOptions + "--python= --proxy= --cache-dir= --log= --timeout= --retries= --cert=", groups: "cache config"},
	{
		name: "uv", style: subcommands | packages, groups: "pip tool python cache self",
		options: pipOptions + "-p,--python= --directory= --project= --cache-dir= --config-file= --color= --with= --group= --extra= --package=",
	},
	{name: "poetry,pipenv,pipx,pdm", style: subcommands | packages, options: "-C,--directory= -G,--group= -D,--dev", groups: "env self cache"},
	{name: "conda,mamba,micromamba", style: subcommands | packages, options: "-n,--name= -c,--channel= -p,--prefix= -y,--yes", aliases: "uninstall,remove", groups: "env"},
	{
		name: "cargo", style: subcommands | packages, groups: "nextest insta", aliases: "b,build c,check d,doc r,run t,test rm,remove",
		options: "-p,--package= -F,--features= -r,--release -j,--jobs= -Z= -C= --config= --color= --manifest-path= --target= --all,--workspace",
	},
	{name: "go", style: subcommands | oneDash | packages, options: "-C= -o= -run= -tags= -count= -timeout= -ldflags= -mod= -bench=", groups: "mod work tool"},
	{name: "apt,apt-get,dnf,yum,apk", style: subcommands | packages, options: "-y,--assume-yes,--assumeyes,--yes -o,--option= -t,--target-release="},
	{name: "brew,gem", style: subcommands | packages, options: "-f,--force", aliases: "i,install rm,remove,uninstall", groups: "services"},
	{name: "composer", style: subcommands | packages, options: "-d,--working-dir=", aliases: "i,install u,upgrade,update r,require"},

	{
		name: "docker,podman", style: subcommands,
		options: "-H,--host= -c,--context= -l,--log-level= --config= --tlscacert= --tlscert= --tlskey=",
		aliases: "rm,container+rm run,container+run exec,container+exec stop,container+stop kill,container+kill ps,container+ls " +
			"rmi,image+rm build,image+build push,image+push pull,image+pull images,image+ls",
		groups: "compose container image volume network system builder buildx context stack service swarm secret",
	},
	{name: "docker container,docker image,docker volume,docker network,docker system", aliases: "remove,rm list,ls", options: "-f,--force -a,--all -v,--volumes --filter="},
	{name: "docker container run,docker container exec,podman container run,podman container exec", style: passesOn, options: containerOptions},
	{name: "docker image build", options: "-f,--file= -t,--tag= --build-arg= --target= --platform="},
	{
		name:    "docker compose,podman compose,docker-compose",
		style:   subcommands,
		options: "-f,--file= -p,--project-name= --profile= --env-file= --project-directory= --progress= -v,--volumes -d,--detach",
	},
	{name: "docker compose rm", options: "-f,--force"},
	{name: "docker compose logs", options: "-f,--follow"},
	{
		name: "kubectl,oc", style: subcommands, groups: "config rollout auth set",
		options: "-n,--namespace= --context= --kubeconfig= --cluster= --user= -s,--server= --token= --as= --request-timeout= -v= " +
			"-f,--filename= -o,--output= -l,--selector= -c,--container= -k,--kustomize= -A,--all-namespaces",
	},
	{
		name: "kubectl delete,kubectl get,kubectl describe,kubectl edit,kubectl create,kubectl scale,kubectl patch",
		aliases: "ns,namespaces,namespace po,pods,pod deploy,deployments,deployment svc,services,service no,nodes,node secrets,secret " +
			"cm,configmaps,configmap sts,statefulsets,statefulset pvc,persistentvolumeclaims,persistentvolumeclaim",
	},
	{name: "kubectl logs", options: "-f,--follow"},
	{
		name: "helm", style: subcommands, aliases: "un,del,delete,uninstall ls,list", groups: "repo dependency get plugin",
		options: "-n,--namespace= --kube-context= --kubeconfig= -f,--values= --set= -i,--install",
	},
	{name: "terraform,tofu", style: subcommands | oneDash, options: "-chdir= -var= -var-file= -target= -out=", groups: "state workspace providers"},
	{name: "systemctl", style: subcommands, options: "-H,--host= -t,--type= -f,--force"},

	{name: "rm", style: plain, options: "-r,-R,--recursive -f,--force -d,--dir"},
	{name: "cp,mv,ln", style: plain, options: "-r,-R,--recursive -f,--force -a,--archive -s,--symbolic -t,--target-directory="},
	{name: "chmod,chown,chgrp", style: plain, options: "-R,--recursive"},
	{name: "sed", style: plain, options: "-i,-I,--in-place? -e,--expression= -f,--file= -E,-r,--regexp-extended -n,--quiet"},
	{name: "grep,egrep", style: plain, options: "-r,-R,--recursive -P,--perl-regexp -E,--extended-regexp -i,--ignore-case -e,--regexp= -f,--file= -A= -B= -C= -m="},
	{name: "find,java,javac,gcc,clang,xcodebuild,ffmpeg,openssl,gofmt", style: plain | oneDash, options: "-name= -iname= -path= -regex= -o"},
	{
		name: "curl", style: plain,
		options: "-k,--insecure -X,--request= -H,--header= -d,--data= -o,--output= -u,--user= -F,--form= -T,--upload-file= -A,--user-agent= -L,--location -s,--silent -f,--fail",
	},
	{name: "rsync", style: plain, options: "-r,--recursive -a,--archive -n,--dry-run -e,--rsh="},
	{name: "kill,pkill,killall", style: plain | oneDash, options: "-9,-KILL,-SIGKILL -15,-TERM,-SIGTERM -f,--full -s,--signal="},
	{name: "make", style: plain, options: "-C,--directory= -f,--makefile,--file= -j,--jobs? -B,--always-make -n,--dry-run -k,--keep-going"},
	{name: "mvn,mvnw", style: plain | oneDash, options: "-f,--file= -pl,--projects="},
	{name: "gradle,gradlew", style: plain, options: "-x,--exclude-task= -p,--project-dir= -D= -P="},
	{name: "psql", style: plain, options: "-c,--command= -f,--file= -h,--host= -p,--port= -U,--username= -d,--dbname="},
	{name: "cat,head,tail,less,ls,touch,mkdir,rmdir,tee,dd,cd,source,tar,scp,wget,rg,shred,truncate", style: plain},
	{name: "pytest", style: plain, options: "-x,--exitfirst -k= -m= -p= -n,--numprocesses= -c= -o= -W= -r= --lf,--last-failed"},
	{name: "jest", style: plain, options: "-u,--update-snapshot,--updateSnapshot -t,--testNamePattern= -i,--runInBand -c,--config="},
	{name: "vitest", options: "-u,--update -t,--testNamePattern= -w,--watch -c,--config="},
	{name: "prettier", style: plain, options: "-w,--write -c,--check"},
	{name: "tsc", style: plain | oneDash, options: "-w,--watch -b,--build -p,--project="},

	{name: "python", style: passesOn, options: "-m= -c= -W= -X="},
	{name: "node", style: passesOn, options: "-e,--eval= -p,--print= -r,--require= --import= --loader="},
	{name: "sh,bash,zsh,dash", style: passesOn, options: "-o="},
	{name: "sudo,doas", style: passesOn, options: "-u,--user= -g,--group= -h,--host= -p,--prompt= -D,--chdir= -C= -i,--login -E,--preserve-env"},
	{name: "ssh", style: passesOn, options: "-i= -p= -o= -l= -L= -R= -D= -F= -J="},
	{name: "npx,bunx,uvx", style: passesOn | packages, options: "-p,--package= -y,--yes -c,--call= --from= --with="},
}
