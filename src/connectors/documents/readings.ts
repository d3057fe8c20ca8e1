import { toJson } from "../../../schemas/json-text.js";
import { type IndexedText, type IndexVersion, passageIndexer } from "../search/terms/terms.js";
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

export type Chunk = Passage & IndexedText;

export type Indexing = Chunking & { indexVersion: IndexVersion };

export interface ChunkedDocument extends Omit<ReadDocument, "blocks"> {
  /** Each is a few `Chunk`s as JSON. Bytes move between threads at no cost, where objects would all be rebuilt at once. */
  batches: Uint8Array<ArrayBuffer>[];
}

export interface Reading {
  file: DocumentFile;
  format: Format;
  unpackedBytes: number;
  as: "blocks" | "text" | "sheets" | Indexing;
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
  return { ...facts, batches: [...batchesOf(blocks, as, unpackedMeter(unpackedBytes))] };
}

function asText(block: Block, index: number, blocks: Block[]): string {
  const marker = block.kind === "heading" ? `${"#".repeat(block.level)} ` : "";
  return marker + block.text + (block.kind === "row" && blocks[index + 1]?.kind === "row" ? "\n" : "\n\n");
}

function* batchesOf(blocks: Block[], as: Indexing, count: (size: number) => void): Generator<Uint8Array<ArrayBuffer>> {
  const encoder = new TextEncoder();
  const index = passageIndexer(as.indexVersion);
  const batch: Chunk[] = [];
  let characters = 0;
  for (const passage of chunkBlocks(blocks, as)) {
    count(passage.content.length);
    const indexed = index(passage.content);
    characters += Math.max(passage.content.length, indexed.terms.length);
    if (batch.push({ ...passage, ...indexed }) < batchChunks && characters < batchCharacters) continue;
    yield encoder.encode(toJson(batch.splice(0)));
    characters = 0;
  }
  if (batch.length > 0) yield encoder.encode(toJson(batch));
}
