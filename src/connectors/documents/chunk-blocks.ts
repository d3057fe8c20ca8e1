import type { Block } from "./document.js";

/** In characters. The overlap is at most half of the size. */
export interface Chunking {
  size: number;
  overlap: number;
}

export interface Passage {
  content: string;
  page?: number;
}

/** The blocks of one kind that share their headings and their page. */
interface Section {
  headings: string;
  blocks: Block[];
}

const sentenceEnd = /(?<=[.!?]["'”’)\]]?\s|[。！？；][”」』）]?(?![”」』）])|\n)(?!\s)/;

/**
 * Cuts a document into passages of at most `size` characters. Each starts with the headings above it and lies within
 * one section and one page. Prose is cut between sentences and overlaps; a table is cut between rows and does not.
 */
export function* chunkBlocks(blocks: Block[], { size, overlap }: Chunking): Generator<Passage> {
  const longestTrail = Math.floor(size / 3);
  for (const section of sectionsOf(blocks, longestTrail)) {
    const { page, kind } = section.blocks[0] ?? {};
    const firstRow = firstRowOf(section.blocks[0]);
    const lead = section.headings && `${tailOf(section.headings, longestTrail)}\n`;
    const repeated = firstRow && firstRow.length < longestTrail ? `${firstRow}\n` : "";
    const room = size - lead.length - repeated.length;
    const pieces = piecesOf(section.blocks, room);
    // Rows are separate facts, and a vector of many of them stands for none.
    const bodies = kind === "row" ? pack(pieces, room, room / 4, 0) : pack(pieces, room, room, overlap);
    for (const body of bodies) {
      const content = lead + (`${body}\n`.startsWith(repeated) ? "" : repeated) + body;
      yield page === undefined ? { content } : { content, page };
    }
  }
}

/** A heading that would not appear whole above any text is a section of its own. */
function* sectionsOf(blocks: Block[], longestTrail: number): Generator<Section> {
  let open: { level: number; text: string }[] = [];
  let section: Section | undefined;
  for (const [index, block] of blocks.entries()) {
    const first = section?.blocks[0];
    const isAlike = block.kind === first?.kind && block.page === first.page && firstRowOf(block) === firstRowOf(first);
    if (section && (!isAlike || block.kind === "heading")) {
      yield section;
      section = undefined;
    }
    if (block.kind === "heading") {
      open = open.filter(({ level }) => level < block.level);
      const next = blocks[index + 1];
      const leadsNothing = !next || (next.kind === "heading" && next.level <= block.level);
      if (leadsNothing || block.text.length > longestTrail) section = { headings: trailOf(open), blocks: [block] };
      open.push({ level: block.level, text: tailOf(block.text, longestTrail) });
    } else {
      section ??= { headings: trailOf(open), blocks: [] };
      section.blocks.push(block);
    }
  }
  if (section) yield section;
}

const firstRowOf = (block: Block | undefined) => (block?.kind === "row" ? block.firstRow : undefined);

function trailOf(headings: { text: string }[]): string {
  return headings.map(({ text }) => text).join(" > ");
}

function tailOf(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(1 - length).replace(/^[\udc00-\udfff]/, "")}`;
}

/** The smallest parts that are kept whole, each with the white space that follows it. */
function* piecesOf(blocks: Block[], room: number): Generator<string> {
  for (const [index, { kind, text }] of blocks.entries()) {
    const isTight = kind === "row" || /^(-|\d+\.) /.test(blocks[index + 1]?.text ?? "");
    const spaced = text + (isTight ? "\n" : "\n\n");
    if (kind === "row" && text.length <= room) yield spaced;
    else for (const sentence of spaced.split(sentenceEnd)) yield* cutToFit(sentence, room);
  }
}

/** Cuts at a space where there is one, and never inside a character. */
function* cutToFit(sentence: string, room: number): Generator<string> {
  const length = sentence.trimEnd().length;
  let start = 0;
  while (length - start > room) {
    const window = sentence.slice(start, start + room).replace(/[\ud800-\udbff]$/, "");
    const afterSpace = window.lastIndexOf(" ") + 1;
    const end = afterSpace > room / 2 ? afterSpace : window.length;
    yield window.slice(0, end);
    start += end;
  }
  yield sentence.slice(start);
}

/** Joins pieces into texts of at most `room` characters, and ends one early once it has `enough`. */
function* pack(pieces: Iterable<string>, room: number, enough: number, overlap: number): Generator<string> {
  let held: string[] = [];
  let length = 0;
  for (const piece of pieces) {
    const needed = piece.trimEnd().length;
    if (length > 0 && (length + needed > room || length >= enough)) {
      yield* unlessBlank(held);
      const kept = Math.min(overlap, room - needed, room / 2);
      let dropped = 0;
      while (length > kept) length -= held[dropped++]?.length ?? length;
      held = held.slice(dropped);
    }
    held.push(piece);
    length += piece.length;
  }
  yield* unlessBlank(held);
}

function unlessBlank(pieces: string[]): string[] {
  const text = pieces.join("").trim();
  return text ? [text] : [];
}
