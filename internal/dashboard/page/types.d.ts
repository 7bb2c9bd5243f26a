// The API's answers, as far as the page reads them. docs/reference/dashboard.md describes them.

type Child = Node | string | false | null | undefined | Child[]
type Attributes = Record<string, string | number | boolean | undefined>
type Query = Record<string, string | number | undefined>
type View = (query: Record<string, string>, status: Promise<Status>) => Promise<Child>

interface List<T> { items: T[]; more: boolean; total?: number; notes?: string[] }
interface Status { name: string; read_only: boolean; paused: boolean; memories: number; waiting: number; last_calls: Record<string, string> | null }
interface Hits { stopped: number; warned: number }
interface Day extends Hits { date: string }
interface Source { file: string; line: number }

interface Finding { rule: string; source?: Source; message?: string; path?: string; line?: number; found?: string; now?: string }
interface Verdict { at: string; harness?: string; tool?: string; call: string; decision: string; level: string; rules: Finding[] | null }
interface Occasion { at: string; harness?: string; session?: string; url?: string; quote?: string; file?: string; before?: string; after?: string }
interface Learned { id: string; message: string; origin: string; matches: string[]; why?: string; times: number; at: string; evidence: Occasion[] }
interface Waiting { rule?: Learned; memory?: Memory; version: string }
interface Rule extends Hits {
  id: string; level: string; source: Source; message: string; note?: string; matches: string[]; standing?: string; can_block: boolean; learned?: Learned
}
interface Example { commit: string; date: string; subject: string; path?: string; line?: number; found: string }
interface Backtest { commits: number; rules: { tested: boolean; untested: string[] | null; commits: number; places: number; examples: Example[] }[] }

interface Card {
  id: string; text: string; kind: string; key?: string; file?: string; tags?: string[]; pinned?: boolean; at: string; until?: string
  asserted_by: string; confirmer?: string; evidence_type?: string; stale_because?: string
}
interface Memory extends Card { recorded_at: string; held_because?: string; rationale?: string; alternatives?: string[]; due?: string; topic?: string; source_count?: number }
interface Mention { id: string; state: string; text?: string }
interface Step extends Mention { from: string; type: string; backward?: boolean; depth: number }
interface Related { memory: Mention; related: Step[]; more: boolean }
interface Happening extends Mention { at: string; event: string; superseded_by?: string }
interface Evidence { session?: string; event?: string; file?: string; line?: number; command?: string }
interface Account {
  memory: Memory; state: string; confidence: number; faded: boolean; stale_because?: string; use: { count?: number; last?: string }
  evidence: Evidence[]; earlier: Step[]; later: Step[]; history: Operation[]
}
interface Contradiction { a: Card; b: Card; reason: string; auto: { winner: string | null; why?: string } }

interface Compaction {
  id: string; compacted_at: string; harness: string; session_id: string; agent_id?: string; trigger?: string; pre_compact_tokens?: number
  delivery: string; injection_event?: string; conditions?: number; failing?: number; files?: number; left_out: number; bytes: number
  constraints_injected: number; facts_injected: number
}
interface Restored { id: string; text?: string }
interface Effect { id: string; of: string; what: string; fields?: string[]; text?: string; was?: string }
interface Operation { number: number; at: string; who: string; action: string; undoes?: number; undone: boolean; changes: number; effects: Effect[] }

interface Answers {
  status: Status
  activity: { days: Day[] }
  verdicts: List<Verdict>
  learned: List<Learned>
  review: List<Waiting>
  rules: List<Rule>
  rule: Rule
  backtest: Backtest
  memories: List<Card>
  timeline: List<Happening>
  memory: Account
  links: Related
  contradictions: List<Contradiction> & { scanning: boolean }
  compactions: List<Compaction>
  compaction: { compaction: Compaction; rules: Restored[]; memories: Restored[] }
  changes: List<Operation>
}
