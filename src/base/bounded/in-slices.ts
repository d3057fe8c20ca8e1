import { yieldIfDue } from "./time-slice.js";

/** A computation that yields wherever it may be paused. */
export type Sliced<Value> = Generator<void, Value>;

/** Lets others have the event loop between a computation's parts. Unless it was paused, this adds no promise. */
export function inSlices<Value>(computation: Sliced<Value>): Value | Promise<Value> {
  for (;;) {
    const part = computation.next();
    if (part.done) return part.value;
    const pause = yieldIfDue(computation);
    if (pause) return pause.then(() => inSlices(computation));
  }
}

/** For a computation that is known to be short. */
export function atOnce<Value>(computation: Sliced<Value>): Value {
  for (;;) {
    const part = computation.next();
    if (part.done) return part.value;
  }
}

/** A text in stretches of about this length, none of which splits a surrogate pair. */
export function* stretchesOf(text: string, length: number): Generator<string> {
  for (let [from, to] = [0, length]; from < text.length; [from, to] = [to, to + length]) {
    if ((text.charCodeAt(to - 1) & 0xfc00) === 0xd800 && (text.charCodeAt(to) & 0xfc00) === 0xdc00) to += 1;
    yield text.slice(from, to);
  }
}

const bytesAtATime = 1024 * 1024;

/** The parts joined in memory of their own, which can be moved to another thread at no cost. */
export function* joinBytes(parts: Uint8Array[]): Sliced<Buffer<ArrayBuffer>> {
  const joined = Buffer.allocUnsafeSlow(parts.reduce((length, part) => length + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    for (let from = 0; from < part.length; from += bytesAtATime) {
      if (filled + from > 0) yield;
      joined.set(part.subarray(from, from + bytesAtATime), filled + from);
    }
    filled += part.length;
  }
  return joined;
}
