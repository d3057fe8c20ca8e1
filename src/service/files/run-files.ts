import { LRUCache } from "lru-cache";
import { ChainyardError } from "../../base/errors.js";
import type { FileContents } from "../../chains/engine/files.js";
import type { Resources } from "../../chains/engine/resources.js";
import type { DocumentText } from "../../connectors/documents/document.js";
import type { FilePart } from "../../connectors/models/message.js";
import { nameOf } from "../../connectors/models/policy/with-files.js";
import type { FileHolder, FileStore } from "../store/files.js";

/** What the files of all runs are read with. Where there is no store, only the files that a run brings are there. */
export interface FileDeps {
  resources: Pick<Resources, "documents" | "limits" | "models">;
  files?: FileStore;
  fileTexts: LRUCache<string, DocumentText>;
}

/** Spares each step and each turn of a conversation from reading the same document again. */
export function textCache(): FileDeps["fileTexts"] {
  return new LRUCache({ maxSize: 8_000_000, sizeCalculation: ({ text }) => text.length + 1000, ttl: 15 * 60_000 });
}

/** The files that a request has named, by their digests. Those that came inline have their content. */
export type Admitted = ReadonlyMap<string, Buffer | undefined>;

/** The files of one run. A value may name any digest, so it reads only those that it was given or that it holds. */
export class RunFiles implements FileContents {
  constructor(
    private readonly deps: FileDeps,
    private readonly namespace: string,
    private readonly admitted: Admitted | undefined,
    private readonly holders: Omit<FileHolder, "namespace">[] = [],
  ) {}

  readonly readFile = async (file: FilePart): Promise<Buffer> => {
    await this.requireHeld(file);
    const content = this.admitted?.get(file.sha256) ?? (await this.readStored(file.sha256));
    if (!content) throw new ChainyardError("not_found", `${nameOf(file)} has been deleted.`);
    return content;
  };

  readonly readText = async (file: FilePart, signal: AbortSignal): Promise<DocumentText> => {
    const { resources, fileTexts } = this.deps;
    const { sha256, media_type, name } = file;
    await this.requireHeld(file);
    const key = [this.namespace, sha256, media_type, name].join("\n");
    const known = fileTexts.get(key);
    if (known) return known;
    const bytes = await this.readFile(file);
    try {
      const read = await resources.documents.readText({ bytes, contentType: media_type, name }, signal);
      fileTexts.set(key, read);
      return read;
    } catch (error) {
      if (signal.aborted || !(error instanceof ChainyardError) || error.code === "interrupted") throw error;
      const code = error.code === "too_large" ? error.code : "invalid_input";
      throw new ChainyardError(code, `${nameOf(file)} cannot be read as text. ${error.message}`);
    }
  };

  private async requireHeld(file: FilePart): Promise<void> {
    if (this.admitted?.has(file.sha256)) return;
    for (const holder of this.holders) {
      if (await this.deps.files?.isHeld({ ...holder, namespace: this.namespace }, file.sha256)) return;
    }
    throw new ChainyardError("not_found", `${nameOf(file)} was not given to this run, or has been deleted.`);
  }

  private async readStored(sha256: string): Promise<Buffer | undefined> {
    const { files } = this.deps;
    const size = await files?.sizeOf(this.namespace, sha256);
    if (!files || size === undefined) return undefined;
    const content = Buffer.allocUnsafe(size);
    let filled = 0;
    for await (const piece of files.pieces(this.namespace, sha256)) filled += piece.copy(content, filled);
    return filled === size ? content : undefined;
  }
}
