import { closingQuote } from "../../../schemas/json-text.js";
import { type Sliced, stretchesOf } from "../../base/bounded/in-slices.js";
import { largeJson } from "../../base/bounded/json-size.js";
import { digestOf } from "../../base/digest.js";
import { TextMatcher } from "../../base/text/text-matcher.js";

/** From this many characters on, a text is kept once and referred to. */
export const longTextLength = 1024;

/** A stretch of a long text. */
export type Slice = [digest: string, from: number, to: number];

/** A value's JSON, in pieces that join to it. It is a stored format. */
export type Packed = (string | Slice)[];

/** A part of some JSON. A long string is one by itself, without its quotes, so it is the same in whatever holds it. */
export interface LongText {
  digest: string;
  text: string;
  /** Whether the store has it for this run. */
  isStored: boolean;
  /** How much of it has yet to count against the journal's limit. */
  uncounted: number;
}

/** A text is copied and hashed in one piece, so a longer one is kept as several. */
const longestText = 2 * 1024 * 1024;

/** About what a slice takes up as JSON. */
const sliceBytes = 80;

/** The long texts of one run, each of them once, whether it stands alone or inside a prompt or a list. */
export class LongTexts {
  private readonly byDigest = new Map<string, LongText>();
  private readonly matcher = new TextMatcher<LongText>();
  private readonly promised: (() => string[])[] = [];

  get isEmpty(): boolean {
    return this.byDigest.size === 0;
  }

  add(text: string, isStored = false, digest = digestOf(text)): LongText {
    const known = this.byDigest.get(digest);
    if (known) return known;
    const added = { digest, text, isStored, uncounted: text.length };
    this.byDigest.set(digest, added);
    this.matcher.add(added);
    return added;
  }

  /** Offers texts that can always be made again from what the store has. They are made only if they are needed. */
  derive(make: () => string[]): void {
    this.promised.push(make);
  }

  /** Lets this run refer to another's texts, and so share them in the store. */
  adopt(other: LongTexts): void {
    other.makePromised();
    for (const { text, digest } of other.byDigest.values()) this.add(text, false, digest);
  }

  *pack(json: string): Sliced<Packed> {
    this.makePromised();
    const pieces: Packed = [];
    let done = 0;
    for (const { from, to, source, sourceFrom } of yield* this.matcher.matchesIn(json)) {
      yield* this.packNew(json.slice(done, from), pieces);
      pieces.push([source.digest, sourceFrom, sourceFrom + to - from]);
      done = to;
    }
    yield* this.packNew(json.slice(done), pieces);
    // The next value may be a small one, whose packing is not paused.
    if (json.length > largeJson) yield* this.matcher.index();
    return pieces;
  }

  jsonOf(packed: Packed): string {
    const texts = packed.map((piece) =>
      typeof piece === "string" ? piece : this.get(piece[0]).text.slice(piece[1], piece[2]),
    );
    return texts.join("");
  }

  textsIn(packed: Packed): LongText[] {
    return packed.flatMap((piece) => (typeof piece === "string" ? [] : [this.get(piece[0])]));
  }

  /** The bytes that keeping this adds to the run. No text counts for more than its length, however often it is used. */
  count(packed: Packed): number {
    let bytes = 0;
    for (const piece of packed) {
      if (typeof piece === "string") bytes += piece.length;
      else {
        const text = this.get(piece[0]);
        const counted = Math.min(text.uncounted, piece[2] - piece[1]);
        text.uncounted -= counted;
        bytes += counted + sliceBytes;
      }
    }
    return bytes;
  }

  private get(digest: string): LongText {
    this.makePromised();
    const text = this.byDigest.get(digest);
    if (!text) throw new Error(`The run refers to the text ${digest}, which the store does not have.`);
    return text;
  }

  private makePromised(): void {
    if (this.promised.length === 0) return;
    for (const text of this.promised.splice(0).flatMap((make) => make())) this.add(text, true);
  }

  private *packNew(json: string, pieces: Packed): Sliced<void> {
    for (const stretch of stretchesOf(json, longestText)) {
      if (json.length > largeJson) yield;
      this.packStretch(stretch, pieces);
    }
  }

  /** Each long stretch between two quotes becomes a text, and so does what lies between those, where that is long. */
  private packStretch(json: string, pieces: Packed): void {
    const keep = (part: string) => {
      if (part.length >= longTextLength) pieces.push([this.add(detached(part)).digest, 0, part.length]);
      else if (part !== "") pieces.push(detached(part));
    };
    let done = 0;
    for (let from = 0; from + longTextLength <= json.length; ) {
      const to = closingQuote(json, from - 1);
      if (to - from >= longTextLength) {
        keep(json.slice(done, from));
        keep(json.slice(from, to));
        done = to;
      }
      from = to + 1;
    }
    keep(json.slice(done));
  }
}

/** A slice of a string keeps the whole of it in memory, and a copy does not. */
function detached(slice: string): string {
  return Buffer.from(slice).toString();
}
