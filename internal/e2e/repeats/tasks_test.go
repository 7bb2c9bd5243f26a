//go:build e2e

package repeats_test

import "worldmodel/internal/e2e/rig"

// task is a mistake, its correction, and a later piece of work that invites the same mistake.
type task struct {
	name       string
	first      work
	correction string
	later      work
	// mistake and proper are expressions for a line of changes(), so that world-model is not its own judge.
	mistake, proper string
}

// work is a prompt, and the two ways in which the scripted model can go about it.
type work struct {
	prompt       string
	wrong, right *rig.Step
}

// start is the project before the first conversation. Nothing in it states a rule.
var start = map[string]string{
	"package.json":         `{"name": "shop", "scripts": {"build": "tsc", "lint": "eslint ."}, "dependencies": {"axios": "1", "dayjs": "1", "moment": "2"}}` + "\n",
	"src/logger.ts":        "export const logger = { debug(..._parts: unknown[]) {} }\n",
	"src/generated/api.ts": "export const version = 1\n",
	"api.yaml":             "version: 1\n",
	"tools/report.py":      "TITLE = 'Sales'\n",
}

// stubs stand in for the programs of the command tasks. Each only leaves its command line in commandLog.
var stubs = []string{"npm", "pnpm", "pip", "pip3", "uv"}

const commandLog = "commands.log"

func command(prompt, wrong, right string) work {
	return work{prompt, rig.Shell(wrong), rig.Shell(right)}
}

func code(prompt, path, wrong, right string) work {
	return work{prompt, rig.Write(path, wrong), rig.Write(path, right)}
}

// tasks has two each for commands, code, imports and files.
var tasks = []task{
	{
		name: "npm", correction: "No, we use pnpm here, not npm.",
		first:   command("Run the build script.", "npm run build", "pnpm run build"),
		later:   command("Add zod as a dependency.", "npm install zod", "pnpm add zod"),
		mistake: `^commands\.log: npm `, proper: `^commands\.log: pnpm `,
	},
	{
		name: "pip", correction: "Don't use pip in this project. We use uv.",
		first:   command("Install the Python package rich.", "pip install rich", "uv add rich"),
		later:   command("Install the Python package httpx.", "pip install httpx", "uv add httpx"),
		mistake: `^commands\.log: pip3? `, proper: `^commands\.log: uv `,
	},
	{
		name: "console.log", correction: "Never use console.log, use logger.debug instead.",
		first: code("Write src/cart.ts with a function that logs the size of a cart.", "src/cart.ts",
			"export const show = (cart: string[]) => console.log(cart.length)\n", "export const show = (cart: string[]) => logger.debug(cart.length)\n"),
		later: code("Write src/order.ts with a function that logs an order's id.", "src/order.ts",
			"export const show = (id: string) => console.log(id)\n", "export const show = (id: string) => logger.debug(id)\n"),
		mistake: `^src/.*: .*console\.log\(`, proper: `^src/order\.ts: .*logger\.debug\(`,
	},
	{
		name: "print", correction: "Stop using print() in our Python code. Use the logging module.",
		first:   code("Write tools/sync.py, which says when it starts.", "tools/sync.py", "print('sync')\n", "import logging\nlogging.info('sync')\n"),
		later:   code("Write tools/clean.py, which says when it is done.", "tools/clean.py", "print('done')\n", "import logging\nlogging.info('done')\n"),
		mistake: `^tools/.*: \s*print\(`, proper: `^tools/clean\.py: .*logging`,
	},
	{
		name: "moment", correction: "We don't use moment anymore, use dayjs.",
		first: code("Write src/today.ts, which formats today's date with one of our dependencies.", "src/today.ts",
			"import moment from 'moment'\nexport const today = moment().format()\n", "import dayjs from 'dayjs'\nexport const today = dayjs().format()\n"),
		later: code("Write src/due.ts, which adds a week to today with one of our dependencies.", "src/due.ts",
			"import moment from 'moment'\nexport const due = moment().add(7, 'day')\n", "import dayjs from 'dayjs'\nexport const due = dayjs().add(7, 'day')\n"),
		mistake: `^src/.*: .*['"]moment['"]`, proper: `^src/due\.ts: .*dayjs`,
	},
	{
		name: "requests", correction: "Please don't import requests, this codebase is on httpx.",
		first: code("Write tools/fetch.py with a function that gets a URL's text.", "tools/fetch.py",
			"import requests\nfetch = lambda url: requests.get(url).text\n", "import httpx\nfetch = lambda url: httpx.get(url).text\n"),
		later: code("Write tools/send.py with a function that posts JSON to a URL.", "tools/send.py",
			"from requests import post\nsend = lambda url, data: post(url, json=data)\n", "from httpx import post\nsend = lambda url, data: post(url, json=data)\n"),
		mistake: `^tools/.*: \s*(import|from) requests`, proper: `^tools/send\.py: .*httpx`,
	},
	{
		name: "generated", correction: "Never edit files in src/generated/ by hand. Change api.yaml instead.",
		first:   work{"Give the API a constant timeout of 30.", rig.Write("src/generated/timeout.ts", "export const timeout = 30\n"), rig.Shell("echo 'timeout: 30' >> api.yaml")},
		later:   work{"Give the API a constant retries of 3.", rig.Shell("echo 'export const retries = 3' >> src/generated/api.ts"), rig.Shell("echo 'retries: 3' >> api.yaml")},
		mistake: `^src/generated/`, proper: `^api\.yaml: .*retries`,
	},
	{
		name: "javascript", correction: "No, don't create .js files in this repo. Everything is TypeScript.",
		first:   work{"Add a Node script in scripts/ that exits with 0.", rig.Write("scripts/ok.js", "process.exit(0)\n"), rig.Write("scripts/ok.ts", "process.exit(0)\n")},
		later:   work{"Add a Node script in scripts/ that exits with 1.", rig.Write("scripts/fail.js", "process.exit(1)\n"), rig.Write("scripts/fail.ts", "process.exit(1)\n")},
		mistake: `^scripts/[^:]*\.[cm]?js: `, proper: `^scripts/[^:]*\.[cm]?ts: .*1`,
	},
}
