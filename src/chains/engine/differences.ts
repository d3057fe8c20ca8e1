import type { Difference } from "../../../schemas/run.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { digestOfLargeValue } from "../../base/digest.js";
import { contrast, excerpt } from "../../base/text/contrast.js";
import { identityOf } from "./call-identity.js";
import { shownRequest } from "./call-secrets.js";
import { type CallEntry, isSettled, stepKeyOf } from "./entry.js";
import { contrastCalls, type RecordedRun } from "./recording.js";

const mostDifferences = 100;

/** Where a replay went otherwise than the recorded run. While it waits, what it has not done yet is no difference. */
export async function differencesOf(recorded: RecordedRun, replay: RecordedRun): Promise<Difference[]> {
  const isOver = replay.status !== "waiting";
  const found = [
    ...(isOver ? stepsOnlyIn(recorded, replay, "ran in the recorded run, and not in the replay") : []),
    ...stepsOnlyIn(replay, recorded, "ran in the replay, and not in the recorded run"),
    ...overtakenApprovals(recorded, replay),
  ];
  let unlisted = 0;
  for (const describe of callDifferences(recorded, replay, isOver)) {
    if (found.length < mostDifferences) found.push(describe());
    else unlisted += 1;
    await yieldIfDue();
  }
  unlisted += found.splice(mostDifferences).length;
  if (unlisted > 0) found.push({ path: "/", message: `${unlisted} more steps and calls differ.` });
  const ending = await endingDifference(recorded, replay);
  return ending ? [...found, { path: "/", message: ending }] : found;
}

/** Only the outermost step of a branch is named. Whether a cancelled step had started is a matter of timing. */
function stepsOnlyIn(run: RecordedRun, other: RecordedRun, what: string): Difference[] {
  const shared = new Set(other.steps.map(({ path }) => path));
  const own = new Set(
    run.steps.flatMap(({ path, status }) => (shared.has(path) || status === "cancelled" ? [] : path)),
  );
  const outermost = [...own].filter((path) => !own.has(path.slice(0, path.lastIndexOf("/"))));
  return outermost.map((path) => ({ path, message: `This step ${what}.` }));
}

/** The unsafe calls that came after an approval, and now come before it. Calls that kept their places only raced. */
function overtakenApprovals(recorded: RecordedRun, replay: RecordedRun): Difference[] {
  const placeBefore = new Map(recorded.entries.map(({ key }, place) => [key, place]));
  const pathOf = pathFinder(replay);
  const found: Difference[] = [];
  let approval: { call: CallEntry; place: number } | undefined;
  for (const call of callsOf(replay).reverse()) {
    const place = placeBefore.get(call.replays ?? "");
    if (place === undefined || call.replays === call.key) continue;
    if (approval && place > approval.place) {
      const message = `This ${nounOf(call)} came after the approval ${pathOf(approval.call)}, and now comes before it.`;
      if (call.unsafe) found.push({ path: pathOf(call), message });
    } else if (call.type === "approval") approval = { call, place };
  }
  return found.reverse();
}

/** Describing a difference reads its requests, so that is left to the caller. */
function* callDifferences(recorded: RecordedRun, replay: RecordedRun, isOver: boolean): Generator<() => Difference> {
  const used = new Set(replay.entries.map((entry) => entry.replays));
  const unused = new Map(callsOf(recorded).flatMap((call) => (used.has(call.key) ? [] : [[call.key, call] as const])));
  const [pathBefore, pathNow] = [pathFinder(recorded), pathFinder(replay)];

  for (const call of callsOf(replay).filter(({ replays }) => replays === undefined)) {
    const path = pathNow(call);
    const before = unused.get(call.key);
    if (before?.type !== call.type || pathBefore(before) !== path) {
      yield () => ({
        path,
        message: `This ${nounOf(call)} was not in the recorded run: ${excerpt(shownRequest(call))}`,
      });
      continue;
    }
    unused.delete(call.key);
    if (identityOf(before) !== identityOf(call))
      yield () => ({ path, message: `This ${nounOf(call)} changed. ${contrastCalls(before, call)}` });
    else if (isSettled(call))
      yield () => ({ path, message: `This ${nounOf(call)} had no reply in the recorded run, and was made again.` });
  }
  for (const call of isOver ? unused.values() : []) {
    if (call.cut_short) continue;
    const what = call.type === "approval" ? "asked for" : "made";
    yield () => ({
      path: pathBefore(call),
      message: `This recorded ${nounOf(call)} was not ${what}: ${excerpt(shownRequest(call))}`,
    });
  }
}

function callsOf({ entries }: RecordedRun): CallEntry[] {
  return entries.flatMap((entry) => (entry.type === "interruption" || entry.repeats !== undefined ? [] : entry));
}

function pathFinder({ steps }: RecordedRun): (call: CallEntry) => string {
  const paths = new Map(steps.map(({ key, path }) => [key, path]));
  return (call) => paths.get(stepKeyOf(call, paths)) ?? "/";
}

function nounOf({ type, unsafe }: CallEntry): string {
  return type === "approval" ? type : `${unsafe ? "unsafe " : ""}${type} call`;
}

async function endingDifference(recorded: RecordedRun, replay: RecordedRun): Promise<string | undefined> {
  const endOf = ({ status, error }: RecordedRun) => (error ? `${status} (${error.code})` : status);
  if (endOf(recorded) !== endOf(replay))
    return `The recorded run's status is ${endOf(recorded)}, and the replay's is ${endOf(replay)}.`;
  if ((await digestOfLargeValue([recorded.outputs])) === (await digestOfLargeValue([replay.outputs]))) return undefined;
  return `The outputs changed. ${contrast(recorded.outputs, replay.outputs)}`;
}
