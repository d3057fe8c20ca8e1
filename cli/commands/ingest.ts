import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { toJson } from "../../schemas/json-text.js";
import {
  type KnowledgeDocument,
  knowledgeBaseSchema,
  knowledgeDocumentPageSchema,
  knowledgeDocumentSchema,
} from "../../schemas/knowledge.js";
import { nameSchema } from "../../schemas/names.js";
import { ChainyardError } from "../../src/base/errors.js";
import { findDocuments, sendDocuments } from "../documents.js";
import { exitCodes } from "../perform.js";
import { mostDepth, readObject, required } from "../read-arguments.js";
import { Remote, type RemoteOptions } from "../remote.js";
import { printJson, say } from "../terminal/print.js";

interface IngestOptions extends RemoteOptions {
  metadata?: string;
  embeddingModel?: string;
  chunkSize?: number;
  chunkOverlap?: number;
  force?: boolean;
}

export async function ingest(name: string, path: string, options: IngestOptions): Promise<number> {
  const remote = new Remote(options);
  const base = `/v1/knowledge/${required(nameSchema, name, "The knowledge base's name")}`;
  const metadata = options.metadata ? await readObject(options.metadata, "--metadata", mostDepth) : undefined;
  const query = metadata ? `?metadata=${encodeURIComponent(toJson(metadata))}` : "";
  const found = findDocuments(path);

  const before = await remote.find(knowledgeBaseSchema, base);
  const { embeddingModel: embedding_model, chunkSize: chunk_size, chunkOverlap: chunk_overlap } = options;
  const after = await remote.send(knowledgeBaseSchema, "PUT", base, { embedding_model, chunk_size, chunk_overlap });
  const isCutAlike = before?.chunk_size === after.chunk_size && before.chunk_overlap === after.chunk_overlap;
  const stored = isCutAlike && !options.force ? await storedDocuments(remote, base) : undefined;

  const documents = await sendDocuments(found, async (id, bytes) => {
    const known = stored?.get(id);
    const isSame = known?.sha256 === createHash("sha256").update(bytes).digest("hex");
    if (isSame && isDeepStrictEqual(known.metadata ?? {}, metadata ?? {})) return { status: "unchanged" };
    const { warnings } = await remote
      .send(knowledgeDocumentSchema, "PUT", `${base}/documents/${encodeURIComponent(id)}${query}`, bytes)
      .catch((error: unknown) => explainHangUp(error, remote, base));
    return { status: "stored", warnings };
  });

  const [sent, unchanged, failed] = ["stored", "unchanged", "failed"].map(
    (wanted) => documents.filter(({ status }) => status === wanted).length,
  );
  if (options.json) printJson({ knowledge: name, stored: sent, unchanged, failed, documents });
  else say(`${name}: ${sent} stored, ${unchanged} unchanged, ${failed} failed.`);
  return failed === 0 ? exitCodes.done : exitCodes.failed;
}

async function storedDocuments(remote: Remote, base: string): Promise<Map<string, KnowledgeDocument>> {
  const documents = new Map<string, KnowledgeDocument>();
  for (let cursor = ""; ; ) {
    const page = await remote.send(knowledgeDocumentPageSchema, "GET", `${base}/documents?limit=1000${cursor}`);
    for (const document of page.data) documents.set(document.id, document);
    if (page.next_cursor === undefined) return documents;
    cursor = `&cursor=${encodeURIComponent(page.next_cursor)}`;
  }
}

/** A server or a proxy may hang up on a file that is too large. If it still answers, the fault is that file's. */
async function explainHangUp(error: unknown, remote: Remote, base: string): Promise<never> {
  if (!(error instanceof ChainyardError && error.details.undelivered)) throw error;
  await remote.send(knowledgeBaseSchema, "GET", base);
  const message = "The server broke off at this file. It may be over limits.document_bytes, or a proxy's limit.";
  throw new ChainyardError("too_large", message);
}
