import { isObject, type JsonSchema, pointerTo, type Values } from "../../schemas/json.js";
import type { PendingApproval } from "../../schemas/run.js";
import type { ResumeRequest } from "../../schemas/run-request.js";
import { digestOf } from "../base/digest.js";
import { ChainyardError, type Fault } from "../base/errors.js";
import { didYouMean } from "../base/text/suggest.js";
import { summaryOf } from "../base/text/zod-faults.js";
import { hasDefault, mismatchFinder, project } from "./compiler/declared.js";
import { type CallEntry, type Decision, type Entry, isSettled } from "./engine/entry.js";

function idOf({ key }: Entry): string {
  return digestOf(key).slice(0, 16);
}

type Approval = CallEntry<"approval">;

export function pendingApprovalOf(entry: Approval): PendingApproval {
  return { id: idOf(entry), type: "approval", ...entry.request };
}

/** A run's journal, and the questions that it last stopped for. */
interface Asked {
  entries: Entry[];
  questions?: Approval[];
}

/** The journal's entry for a person's answer, once that has been checked against its question. */
export function decideApproval(asked: Asked, answer: ResumeRequest, by: string | undefined): Approval {
  const entry = chooseQuestion(asked, answer.id);
  const isAsk = entry.request.type === "ask";
  if (!isAsk && answer.approved === undefined)
    throw new ChainyardError(
      "invalid_request",
      "The run waits for an approval, so the answer needs `approved`: true or false.",
    );
  const { approved = true, outputs } = answer;
  // A reply may be empty, as a message may.
  const isReply = isAsk && typeof outputs?.output === "string" && Object.keys(outputs).length === 1;
  const reply: Decision = {
    approved,
    outputs: isReply ? outputs : fillIn(entry.request.outputs, { approved, outputs }),
    by,
  };
  return { ...entry, reply, duration_ms: Date.now() - entry.started_at };
}

/** The question to the user that the conversation's next message answers. */
export function openAskOf({ questions = [] }: Pick<Asked, "questions">): PendingApproval | undefined {
  const open = questions.find((entry) => entry.request.type === "ask" && !isSettled(entry));
  return open && pendingApprovalOf(open);
}

export function answeredAlready(): ChainyardError {
  return new ChainyardError("conflict", "The approval has been answered already, and the first answer stands.");
}

/** Only what the run last stopped for is open: a failure beside a question withdraws it. */
function chooseQuestion({ entries, questions = [] }: Asked, id: string | undefined): Approval {
  const answered = new Set(entries.filter((entry) => entry.type === "approval" && isSettled(entry)).map(idOf));
  const open = questions.filter((entry) => !answered.has(idOf(entry)));
  const ids = open.map(idOf);
  if (id === undefined && open.length > 1) {
    throw new ChainyardError(
      "invalid_request",
      `The run waits for ${open.length} approvals. Give the id of one: ${ids.join(", ")}.`,
    );
  }
  const chosen = open[id === undefined ? 0 : ids.indexOf(id)];
  if (chosen) return chosen;
  if (id === undefined ? answered.size > 0 : answered.has(id)) throw answeredAlready();
  if (id === undefined) throw new ChainyardError("conflict", "The run is not waiting for an approval.");
  throw new ChainyardError("not_found", `The run has no approval "${id}". It waits for: ${ids.join(", ") || "none"}.`);
}

/** What the person gave, over what was prefilled. An approval needs every field; a rejection keeps those that fit. */
function fillIn(form: Values, { approved, outputs: given = {} }: ResumeRequest): Values {
  const fields = new Map(
    Object.entries(form).map(([name, schema]): [string, JsonSchema] => [name, isObject(schema) ? schema : {}]),
  );
  const values = project(given, fields);
  const findMismatches = mismatchFinder(fields, "invalid_input");
  if (!approved)
    return Object.fromEntries(
      Object.entries(values).filter(([name, value]) => findMismatches({ [name]: value }).length === 0),
    );

  const fault = (name: string, complaint: string): Fault => ({
    path: pointerTo("", name),
    code: "invalid_input",
    message: `"${name}" ${complaint}`,
  });
  const isEmpty = (name: string) =>
    !Object.hasOwn(values, name) || (values[name] === "" && !hasDefault(fields.get(name)));
  const errors = [
    ...Object.keys(given)
      .filter((name) => !fields.has(name))
      .slice(0, 20)
      .map((name) => fault(name, `is not asked for.${didYouMean(name, fields.keys())}`)),
    ...[...fields.keys()].filter(isEmpty).map((name) => fault(name, "must be filled in to approve.")),
    ...findMismatches(values),
  ].map((error) => ({ ...error, path: `/outputs${error.path}` }));
  if (errors.length > 0)
    throw new ChainyardError("invalid_input", `In the approval's outputs: ${summaryOf(errors)}`, { errors });
  return values;
}
