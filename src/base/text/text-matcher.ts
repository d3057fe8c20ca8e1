import type { Sliced } from "../bounded/in-slices.js";

/** A stretch of a text that equals the stretch of `source` that starts at `sourceFrom`. */
export interface Match<Source> {
  from: number;
  to: number;
  source: Source;
  sourceFrom: number;
}

// Sources are indexed in blocks, and a text is probed at an odd stride, which shares no factor with a block's length.
// So a probe meets a block in any common stretch of `block * (stride + 1)` characters, wherever it starts.
const block = 64;
const leastStride = 15;

/** A very long text gets a longer stride, so that it does not hold the event loop. */
const mostProbes = 16_384;

/** How much of a text is indexed or probed without a pause. */
const charactersAtATime = 4096 * block;

/** A shorter stretch takes about as much room as a reference to it. */
const shortestMatch = 256;

/** Finds the long stretches that a text has in common with earlier ones. */
export class TextMatcher<Source extends { text: string }> {
  private readonly blocks = new Map<number, { source: Source; at: number }>();
  private readonly unindexed: Source[] = [];

  add(source: Source): void {
    this.unindexed.push(source);
  }

  /** The matches are in order and do not overlap. None splits a surrogate pair. */
  *matchesIn(text: string): Sliced<Match<Source>[]> {
    yield* this.index();
    const matches: Match<Source>[] = [];
    const stride = Math.max(leastStride, Math.floor(text.length / mostProbes) | 1);
    for (let at = 0; at + block <= text.length && this.blocks.size > 0; at += stride) {
      const match = this.matchAround(text, at);
      if (!match) continue;
      // In a text that repeats itself, the first matches found may be mere parts of this one.
      while ((matches.at(-1)?.from ?? -1) >= match.from) matches.pop();
      const overlap = Math.max(0, (matches.at(-1)?.to ?? 0) - match.from);
      matches.push({ ...match, from: match.from + overlap, sourceFrom: match.sourceFrom + overlap });
      at = match.to - stride;
      if (match.to - match.from > charactersAtATime) yield;
    }
    return matches;
  }

  /** Does now what the next search would have to. */
  *index(): Sliced<void> {
    let sincePause = 0;
    for (const source of this.unindexed.splice(0)) {
      for (let from = 0; from < source.text.length; from += charactersAtATime) {
        const to = Math.min(from + charactersAtATime, source.text.length);
        this.indexStretch(source, from, to);
        sincePause += to - from;
        if (sincePause < charactersAtATime) continue;
        sincePause = 0;
        yield;
      }
    }
  }

  private indexStretch(source: Source, from: number, to: number): void {
    for (let at = from; at + block <= to; at += block) {
      const key = hashOfBlock(source.text, at);
      if (!this.blocks.has(key)) this.blocks.set(key, { source, at });
    }
  }

  private matchAround(text: string, at: number): Match<Source> | undefined {
    const hit = this.blocks.get(hashOfBlock(text, at));
    if (!hit) return undefined;
    const { source } = hit;
    const shift = hit.at - at;
    const areEqual = (from: number, to: number) => text.slice(from, to) === source.text.slice(from + shift, to + shift);
    const roomAfter = Math.min(text.length - at, source.text.length - hit.at);
    let from = at - reach(Math.min(at, hit.at), (near, far) => areEqual(at - far, at - near));
    let to = at + reach(roomAfter, (near, far) => areEqual(at + near, at + far));
    if (to < at + block) return undefined;
    if (isLowSurrogate(text, from)) from += 1;
    if (isLowSurrogate(text, to)) to -= 1;
    return to - from < shortestMatch ? undefined : { from, to, source, sourceFrom: from + shift };
  }
}

/** FNV-1a, cut to the integers that V8 keeps unboxed. */
function hashOfBlock(text: string, at: number): number {
  let hash = 0x811c9dc5;
  for (let index = at; index < at + block; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >> 1;
}

/** How far two texts agree, up to `most`. It compares whole stretches, which is far quicker than characters. */
function reach(most: number, agree: (near: number, far: number) => boolean): number {
  let reached = 0;
  let growth = 2;
  for (let step = block; step >= 1 && reached < most; step *= growth) {
    const far = Math.min(most, reached + step);
    if (agree(reached, far)) reached = far;
    else growth = 0.5;
  }
  return reached;
}

function isLowSurrogate(text: string, at: number): boolean {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}
