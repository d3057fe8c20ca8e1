import { currentNamespace } from "./access.js";
import { parseExactly } from "./json.js";
import { keep, recall } from "./storage.js";

/** What the browser would not store. It lasts as long as the page does. */
const unstored = new Map<string, string>();

export interface Kept<Value> {
  read(): Value | undefined;
  /** Given nothing, it forgets the value. */
  write(value: Value | undefined): void;
}

/** A value that this tab keeps through reloads, apart from those of other namespaces. */
export function kept<Value>(name: string): Kept<Value> {
  const key = `kept:${currentNamespace()}:${name}`;
  return {
    read() {
      const text = unstored.get(key) ?? recall("sessionStorage", key);
      return text === undefined ? undefined : parseExactly<Value>(text);
    },
    write(value) {
      const text = value === undefined ? undefined : JSON.stringify(value);
      if (keep("sessionStorage", key, text) || text === undefined) unstored.delete(key);
      else unstored.set(key, text);
    },
  };
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(2)).join("-");
}
