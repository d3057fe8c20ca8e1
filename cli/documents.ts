import { readdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { ChainyardError, messageOf } from "../src/base/errors.js";
import { isServerUnusable } from "./perform.js";
import { atPath, readFile, statOf } from "./read-file.js";
import { ProgressBar } from "./terminal/progress-bar.js";

export interface FoundDocument {
  /** Its path below the folder, with `/` on every system. */
  id: string;
  file: string;
  /** Why it cannot be sent, where that is plain already. */
  unreadable?: string;
}

interface Sent {
  status: "stored" | "unchanged" | "failed";
  warnings?: string[];
  error?: { code: string; message: string };
}

export type DocumentOutcome = Pick<FoundDocument, "id" | "file"> & Sent;

const litter = /^(\.|~\$)|^(node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$/i;
const filesAtOnce = 4;
/** Far beyond what a server takes, so a stray video is not read into memory to be refused. */
const mostBytes = 512 * 1024 * 1024;

/** Every file below a folder, or the one that the path names, without hidden files and the systems' litter. */
export function findDocuments(root: string): FoundDocument[] {
  const visit = (file: string, names: string[], ancestors: string[]): FoundDocument[] => {
    const id = (names.join("/") || basename(file)).normalize();
    try {
      const stats = statOf(file);
      if (!stats.isDirectory()) {
        if (stats.isFile() && stats.size <= mostBytes) return [{ id, file }];
        return [{ id, file, unreadable: stats.isFile() ? "The file is far too large." : "It is not a regular file." }];
      }
      const real = realpathSync(file);
      if (ancestors.includes(real)) return [];
      return atPath(file, () => readdirSync(file))
        .filter((name) => !litter.test(name))
        .sort()
        .flatMap((name) => visit(join(file, name), [...names, name], [...ancestors, real]));
    } catch (error) {
      if (file === root) throw error;
      return [{ id, file, unreadable: messageOf(error) }];
    }
  };
  const found = visit(root, [], []);
  if (found.length === 0) throw new ChainyardError("invalid_request", `${root} has no files.`);
  return found;
}

/** Sends each document, showing the progress. One that fails is reported, and the rest go on. */
export async function sendDocuments(
  documents: FoundDocument[],
  send: (id: string, bytes: Buffer) => Promise<Sent>,
): Promise<DocumentOutcome[]> {
  const bar = new ProgressBar(documents.length);
  const outcomes: DocumentOutcome[] = [];
  const waiting = documents.entries();
  let fatal: unknown;

  const sendOne = async ({ id, file, unreadable }: FoundDocument): Promise<Sent> => {
    try {
      if (unreadable) throw new ChainyardError("invalid_document", unreadable);
      return await send(id, readFile(file));
    } catch (error) {
      if (!(error instanceof ChainyardError) || isServerUnusable(error)) throw error;
      return { status: "failed", error: { code: error.code, message: error.message } };
    }
  };
  const work = async () => {
    for (const [index, document] of waiting) {
      if (fatal) return;
      const { id, file } = document;
      bar.begin(id);
      const sent = await sendOne(document);
      for (const warning of sent.warnings ?? []) bar.note(`${file}: warning: ${warning}`);
      if (sent.error) bar.note(`${file}: error: ${sent.error.message} [${sent.error.code}]`);
      outcomes[index] = { id, file, ...sent };
      bar.advance();
    }
  };
  await Promise.all(Array.from({ length: filesAtOnce }, () => work().catch((error: unknown) => (fatal ??= error))));
  bar.clear();
  if (fatal) throw fatal;
  return outcomes;
}
