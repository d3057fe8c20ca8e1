import { toJson } from "../../../schemas/json-text.js";
import type { RunStatus } from "../../../schemas/run.js";
import type { Tokens } from "../../../schemas/run-request.js";
import type { Database, Statement } from "./database.js";
import { appendRow } from "./journal.js";
import { searchable } from "./searchable.js";

/** A run as it is first written. `run`, `request` and `trace` are in their stored forms. */
export interface NewRun {
  id: string;
  namespace: string;
  status: RunStatus;
  chain: { name: string; version: number } | undefined;
  user: string | undefined;
  key: string | undefined;
  conversation: string | undefined;
  batch: string | undefined;
  idempotency: { key: string; digest: string } | undefined;
  metadata: Record<string, string> | undefined;
  durable: boolean;
  epoch: number;
  owner: string | undefined;
  run: string;
  request: string;
  trace: string | undefined;
  /** Of a run that is first written as it ends. */
  usage: string | undefined;
}

/** A run at one epoch. A write that names it fails with "stale" once someone else has taken or changed the run. */
export interface RunLease {
  id: string;
  epoch: number;
}

const atEpoch = "where id = ? and epoch = ?";
const whileRunning = `${atEpoch} and status = 'running'`;

/** It fails with "taken" where another run holds its idempotency key or its conversation's turn. */
export function insertRun(run: NewRun): Statement[] {
  const insert: Statement = {
    sql: `insert into runs (id, namespace, status, chain_name, chain_version, user_id, key_id, conversation_id, batch_id,
            idempotency_key, request_digest, durable, epoch, owner, changed_at, run, request, trace, usage)
          values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing`,
    parameters: [
      run.id,
      run.namespace,
      run.status,
      run.chain?.name ?? null,
      run.chain?.version ?? null,
      run.user ?? null,
      run.key ?? null,
      run.conversation ?? null,
      run.batch ?? null,
      run.idempotency?.key ?? null,
      run.idempotency?.digest ?? null,
      Number(run.durable),
      run.epoch,
      run.owner ?? null,
      Date.now(),
      run.run,
      run.request,
      run.trace ?? null,
      run.usage ?? null,
    ],
    orElse: "taken",
  };
  const metadata = Object.entries(run.metadata ?? {}).map(([name, value]) => ({
    sql: "insert into run_metadata (namespace, name, value, run_id) values (?, ?, ?, ?)",
    parameters: [run.namespace, searchable(name), searchable(value), run.id],
  }));
  return [insert, ...metadata];
}

export function claimRun({ id, epoch }: RunLease, owner: string): Statement {
  return {
    sql: `update runs set status = 'running', epoch = epoch + 1, owner = ?, changed_at = ? ${atEpoch} and status = 'queued'`,
    parameters: [owner, Date.now(), id, epoch],
    orElse: "stale",
  };
}

/** Puts a running run back in the queue, under the next epoch. */
export function requeueRun({ id, epoch }: RunLease, recoveries: number): Statement {
  return {
    sql: `update runs set status = 'queued', epoch = epoch + 1, owner = null, recoveries = ?, changed_at = ? ${whileRunning}`,
    parameters: [recoveries, Date.now(), id, epoch],
    orElse: "stale",
  };
}

/** Guards a commit of journal entries. A run that gets on is not one that keeps crashing, so its recoveries start over. */
export function noteProgress(
  { id, epoch }: RunLease,
  activeMs: number,
  hadEffects: boolean,
  gotOn: boolean,
): Statement {
  return {
    sql: `update runs set active_ms = ?, had_effects = ?, recoveries = recoveries * ? ${whileRunning}`,
    parameters: [activeMs, Number(hadEffects), Number(!gotOn), id, epoch],
    orElse: "stale",
  };
}

/** Guards a commit that changes nothing in the run's row. */
export function checkLease(dialect: Database["dialect"], { id, epoch }: RunLease): Statement {
  const sql = `select 1 from runs ${whileRunning}${dialect === "postgres" ? " for share" : ""}`;
  return { sql, parameters: [id, epoch], orElse: "stale" };
}

/** Makes a run wait, unless it has been given an answer since it read its journal: then it is queued again at once. */
export function suspendRun(
  { id, epoch }: RunLease,
  { run, usage }: Pick<Ending, "run" | "usage">,
  questionBytes: number,
  answersSeen: number,
): Statement {
  return {
    sql: `update runs set status = case when answers = ? then 'waiting' else 'queued' end,
            durable = 1, owner = null, changed_at = ?, run = ?, usage = ?, question_bytes = ? ${whileRunning}`,
    parameters: [answersSeen, Date.now(), run, usage, questionBytes, id, epoch],
    orElse: "stale",
  };
}

/** Records a person's answer, if it is the first ("answered" if not), and wakes the run if it waits. */
export function answerRun(namespace: string, id: string, key: string, segment: string): Statement[] {
  return [
    {
      sql: `update runs set answers = answers + 1, status = case when status = 'running' then status else 'queued' end, changed_at = ?
            where id = ? and status in ('queued', 'running', 'waiting')`,
      parameters: [Date.now(), id],
      orElse: "stale",
    },
    { ...appendRow(namespace, id, key, segment), orElse: "answered" },
  ];
}

export interface Ending {
  status: RunStatus;
  run: string;
  /** What it adds to the totals, in place of what it added when it last waited. */
  usage: string;
  /** The whole trace, where nothing of it has been written yet. */
  trace?: string;
  /** What the writer knows, or believes, of unsafe calls. */
  hadEffects: boolean;
}

/** A run that failed with no unsafe call frees its idempotency key. */
function end(
  { id, epoch }: RunLease,
  { status, run, usage, trace, hadEffects }: Ending,
  condition: string,
  more: (string | number)[],
): Statement {
  return {
    sql: `update runs set status = ?, epoch = epoch + 1, owner = null, tokens = null, changed_at = ?, run = ?, usage = ?,
            trace = coalesce(?, trace), idempotency_key = case when ? = 1 then idempotency_key end ${atEpoch} and ${condition}`,
    parameters: [
      status,
      Date.now(),
      run,
      usage,
      trace ?? null,
      Number(status !== "failed" || hadEffects),
      id,
      epoch,
      ...more,
    ],
    orElse: "stale",
  };
}

/** Ends a run from its own execution. */
export function finishRun(lease: RunLease, ending: Ending): Statement {
  return end(lease, ending, "status = 'running'", []);
}

/** Ends a run from outside, on the condition that it is still as it was read. */
export function abandonRun(read: RunLease & { status: string; had_effects: number }, ending: Ending): Statement {
  return end(read, ending, "status = ? and had_effects = ?", [read.status, read.had_effects]);
}

/** They are cleared when the run ends, so one that has ended takes none. */
export function saveTokens(id: string, tokens: Tokens): Statement {
  return {
    sql: "update runs set tokens = ? where id = ? and status in ('queued', 'running', 'waiting')",
    parameters: [toJson(tokens), id],
  };
}

/** It fails with "stale" where the run's feedback is no longer as it was read. */
export function replaceFeedback(
  read: { id: string; feedback: string | null },
  score: number,
  feedback: string,
): Statement {
  const sql = "update runs set score = ?, feedback = ? where id = ? and coalesce(feedback, '') = ?";
  return { sql, parameters: [score, feedback, read.id, read.feedback ?? ""], orElse: "stale" };
}

export function saveRequest(id: string, request: string): Statement {
  return { sql: "update runs set request = ? where id = ?", parameters: [request, id] };
}

export function deleteRun(id: string): Statement {
  return { sql: "delete from runs where id = ?", parameters: [id] };
}
