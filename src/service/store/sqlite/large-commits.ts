import { inGroups } from "../../../base/bounded/in-groups.js";
import { inSlices, joinBytes, type Sliced } from "../../../base/bounded/in-slices.js";
import { isLarge } from "../../../base/bounded/json-size.js";
import { writeJsonBytes } from "../../../base/text/write-json.js";
import type { Thread } from "../../../base/threads/thread-pool.js";
import type { Parameter, Statement } from "../database.js";
import type { Outcome } from "./write-group.js";

/** A long text goes as the bytes of its JSON. */
export type SentStatement = Omit<Statement, "parameters"> & { parameters: (Parameter | { json: Uint8Array })[] };

/** What the writing thread answers. A cloned error would lose the codes that say whose fault it is. */
export type ThreadOutcome = { unmet: string | undefined } | { failure: { message: string } };

const mostBytesInPlace = 3 * 1024 * 1024;
/** What a parameter costs besides its own length. */
const parameterBytes = 100;

function bytesOf({ parameters }: Statement): number {
  let bytes = parameters.length * parameterBytes;
  for (const value of parameters) if (typeof value === "string" || value instanceof Uint8Array) bytes += value.length;
  return bytes;
}

/** Whether writing it would hold the event loop. */
export function isLargeCommit(statements: Statement[]): boolean {
  let bytes = 0;
  for (const statement of statements) bytes += bytesOf(statement);
  return bytes > mostBytesInPlace;
}

/** Gives the thread the statements, some at a time. */
export async function handOver(thread: Thread, statements: Statement[]): Promise<void> {
  await thread.ask("begin");
  for await (const group of inGroups(statements, 500, { weight: 1024 * 1024, of: bytesOf })) {
    const moved: ArrayBuffer[] = [];
    await thread.ask(await inSlices(toSend(group, moved)), undefined, moved);
  }
}

export async function writeHandedOver(thread: Thread): Promise<Outcome> {
  const outcome = await thread.ask<ThreadOutcome>("write");
  return "failure" in outcome ? { error: Object.assign(new Error(), outcome.failure) } : outcome;
}

/** A clone would be made in one piece, and for a part of a buffer would copy all of that buffer. */
function* toSend(statements: Statement[], moved: ArrayBuffer[]): Sliced<SentStatement[]> {
  const sent: SentStatement[] = [];
  const move = (bytes: Buffer<ArrayBuffer>) => {
    moved.push(bytes.buffer);
    return bytes;
  };
  for (const statement of statements) {
    const parameters: SentStatement["parameters"] = [];
    for (const value of statement.parameters) {
      if (value instanceof Uint8Array) parameters.push(move(yield* joinBytes([value])));
      else
        parameters.push(
          typeof value === "string" && isLarge(value) ? { json: move(yield* writeJsonBytes(value)) } : value,
        );
    }
    sent.push({ ...statement, parameters });
  }
  return sent;
}
