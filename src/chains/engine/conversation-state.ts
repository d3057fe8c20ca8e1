import type { Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";

/** Every turn that uses the state reads all of it, and keeps a copy for its replay. */
const mostStateBytes = 64 * 1024;

/** What a conversation remembers: as this run found it, and what the run would change. */
export class ConversationState {
  /** What templates read as `run.state`. It is set before the first step. */
  found: Values = {};
  private changes: { key: string; values: Values }[] = [];

  /** The state once the run has succeeded, or nothing where the run leaves it alone. */
  get next(): Values | undefined {
    if (this.changes.length === 0) return undefined;
    const all = [this.found, ...this.changes.map(({ values }) => values)].flatMap((values) => Object.entries(values));
    return Object.fromEntries([...new Map(all)].filter(([, value]) => value !== null));
  }

  /** Notes what the step with this journal key remembers. A value of `null` forgets its name. */
  remember(key: string, values: Values): void {
    this.changes.push({ key, values });
    if (Buffer.byteLength(toJson(this.next)) <= mostStateBytes) return;
    this.changes.pop();
    const message = `The conversation's state would be over ${mostStateBytes} bytes. Remember less, such as an id in place of a record.`;
    throw new ChainyardError("too_large", message);
  }

  /** Drops what was remembered by the work at or under a key, once that work has failed. */
  withdraw(key: string): void {
    this.changes = this.changes.filter((change) => !`${change.key}/`.startsWith(`${key}/`));
  }
}
