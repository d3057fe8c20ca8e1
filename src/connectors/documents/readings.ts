import { toJson } from "../../../schemas/json-text.js";
import { indexTerms } from "../search/terms.js";
import { type Chunking, chunkBlocks, type Passage } from "./chunk-blocks.js";
import {
  type Block,
  type DocumentFile,
  type DocumentText,
  type Format,
  type ReadDocument,
  unpackedMeter,
  type Workbook,
} from "./document.js";
import { parseDocument, parseSheets } from "./parse-document.js";

const batchChunks = 64;
const batchCharacters = 32_000;

export interface Chunk extends Passage {
  /** Its index terms, with a space between them. */
  terms: string;
}

export interface ChunkedDocument extends Omit<ReadDocument, "blocks"> {
  /** Each is a few `Chunk`s as JSON. Bytes move between threads at no cost, where objects would all be rebuilt at once. */
  batches: Uint8Array<ArrayBuffer>[];
}

export interface Reading {
  file: DocumentFile;
  format: Format;
  unpackedBytes: number;
  as: "blocks" | "text" | "sheets" | Chunking;
}

export async function read({
  file,
  format,
  unpackedBytes,
  as,
}: Reading): Promise<ReadDocument | DocumentText | Workbook | ChunkedDocument> {
  if (as === "sheets") return parseSheets(file.bytes, unpackedBytes);
  const document = await parseDocument(file, format, unpackedBytes);
  if (as === "blocks") return document;
  const { blocks, ...facts } = document;
  if (as === "text") return { text: blocks.map(asText).join("").trimEnd(), warnings: facts.warnings };
  return { ...facts, batches: [...batchesOf(chunkBlocks(blocks, as), unpackedMeter(unpackedBytes))] };
}

function asText(block: Block, index: number, blocks: Block[]): string {
  const marker = block.kind === "heading" ? `${"#".repeat(block.level)} ` : "";
  return marker + block.text + (block.kind === "row" && blocks[index + 1]?.kind === "row" ? "\n" : "\n\n");
}

function* batchesOf(passages: Iterable<Passage>, count: (size: number) => void): Generator<Uint8Array<ArrayBuffer>> {
  const encoder = new TextEncoder();
  const batch: Chunk[] = [];
  let characters = 0;
  for (const passage of passages) {
    count(passage.content.length);
    const terms = indexTerms(passage.content).join(" ");
    characters += Math.max(passage.content.length, terms.length);
    if (batch.push({ ...passage, terms }) < batchChunks && characters < batchCharacters) continue;
    yield encoder.encode(toJson(batch.splice(0)));
    characters = 0;
  }
  if (batch.length > 0) yield encoder.encode(toJson(batch));
}
