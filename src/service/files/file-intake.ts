import { givenFileSchema, type RunFile } from "../../../schemas/file.js";
import { isObject, type JsonSchema } from "../../../schemas/json.js";
import { inSlices, joinBytes, type Sliced } from "../../base/bounded/in-slices.js";
import { ChainyardError } from "../../base/errors.js";
import { replaceFiles } from "../../chains/json-schema/file-type.js";
import { describeValue } from "../../chains/json-schema/json-types.js";
import type { Statement } from "../store/database.js";
import { type FileHolder, holdContent, putContent, releaseUpload } from "../store/files.js";
import { describeFile } from "./describe-file.js";
import type { FileDeps } from "./run-files.js";

/** Whose request it is. One that is `confined` may use only its user's uploads. */
export interface FileOwner {
  namespace: string;
  user?: string;
  confined?: boolean;
  /** It cannot read the namespace's files, so it may name one only by the id of its upload. */
  needsIds?: boolean;
}

const mostFiles = 1000;
/** A multiple of four, so that the stretches' bytes join up. */
const base64AtATime = 256 * 1024;
const forms = '{"file_id": "…"}, or {"name", "media_type", "data": base64}';

/** Takes in the files of one request: it checks each, gives it as runs have it, and knows how to keep them all. */
export class FileIntake {
  readonly admitted = new Map<string, Buffer | undefined>();
  private readonly uploads = new Set<string>();
  private count = 0;

  constructor(
    private readonly deps: FileDeps,
    private readonly owner: FileOwner,
  ) {}

  /** The value with each file in it as runs have it, and those files. */
  async takeIn<Value>(value: Value, schema: JsonSchema, pointer: string): Promise<[Value, RunFile[]]> {
    const files: RunFile[] = [];
    const taken = await replaceFiles(value, schema, pointer, async (given, at) => {
      if (++this.count > mostFiles) throw new ChainyardError("too_large", `A request may have ${mostFiles} files.`);
      const file = await this.take(given, `The file at ${at}`).catch((error: unknown) => {
        if (!(error instanceof ChainyardError) || error.code === "storage_unavailable") throw error;
        throw error.with({ errors: [{ path: at, code: error.code, message: error.message }] });
      });
      files.push(file);
      return file;
    });
    return [taken, files];
  }

  /** They follow the holder's own insertion. The order of digests keeps two commits from locking each other out. */
  keepFor(holder: FileHolder): Statement[] {
    const { namespace } = holder;
    const holding = [...this.admitted]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([sha256, content]) => [
        ...(content ? putContent(namespace, sha256, content) : []),
        ...holdContent(holder, sha256),
      ]);
    return [...holding, ...this.releaseUploads()];
  }

  /** An upload that has been used lasts only as long as what used it. */
  releaseUploads(): Statement[] {
    return Array.from(this.uploads, (id) => releaseUpload(this.owner.namespace, id));
  }

  private async take(given: unknown, subject: string): Promise<RunFile> {
    const written = given instanceof Uint8Array ? { data: given } : given;
    if (!isObject(written)) throw invalid(`${subject} must be ${forms}, not ${describeValue(written)}.`);
    // A program gives the bytes themselves.
    const bytes = written.data instanceof Uint8Array ? written.data : undefined;
    const stated = Object.entries(written).filter(([, value]) => value !== null && value !== bytes);
    const { data: fields, error } = givenFileSchema.safeParse(Object.fromEntries(stated));
    if (error) {
      const [issue] = error.issues;
      throw invalid(`${subject} must be ${forms}. ${[...(issue?.path ?? []), issue?.message].join(": ")}.`);
    }
    const { file_id, data, sha256, name, media_type } = fields;
    const inline = bytes
      ? { content: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) }
      : await inSlices(decode(data, subject));
    if (inline && file_id !== undefined) throw invalid(`${subject} has both a file_id and data. Give one of them.`);
    if (inline) {
      const given = { ...inline, name, ...(media_type && { media_type }) };
      const { file, damage } = await describeFile(given, this.deps.resources.limits, subject);
      return this.admit(file, damage, subject, inline.content);
    }
    // An earlier run's file outlives its upload. A digest is no secret, so it must not open a file that is otherwise closed.
    if (sha256 !== undefined && media_type !== undefined && !this.owner.needsIds) {
      const size = await this.deps.files?.sizeOf(this.owner.namespace, sha256);
      if (size === undefined) throw new ChainyardError("not_found", `${subject} is not in this namespace, or is gone.`);
      return this.admit({ ...(file_id && { file_id }), ...(name && { name }), media_type, bytes: size, sha256 });
    }
    if (file_id === undefined) throw invalid(`${subject} has neither a file_id nor data. Write ${forms}.`);
    return this.takeUpload(file_id, name, subject);
  }

  private async takeUpload(id: string, newName: string | undefined, subject: string): Promise<RunFile> {
    const { namespace, user, confined } = this.owner;
    const row = await this.deps.files?.get(namespace, id);
    if (!row) throw noSuchUpload(id, confined ? user : undefined);
    const mayBeShared = !confined && (user === undefined || row.user_id === null);
    if (row.user_id !== user && !mayBeShared) throw noSuchUpload(id, user);
    this.uploads.add(id);
    const { media_type, bytes, sha256, damage } = row;
    const name = newName ?? row.name;
    return this.admit({ file_id: id, ...(name && { name }), media_type, bytes, sha256 }, damage, subject);
  }

  private admit(file: RunFile, damage?: string | null, subject?: string, content?: Buffer): RunFile {
    if (damage) throw invalid(`${subject}${file.name ? `, "${file.name}",` : ""} cannot be used. ${damage}`);
    this.admitted.set(file.sha256, content ?? this.admitted.get(file.sha256));
    return file;
  }
}

export function noSuchUpload(id: string, user: string | undefined): ChainyardError {
  return new ChainyardError(
    "not_found",
    `There is no file "${id}" ${user === undefined ? "in this namespace" : "of this user"}. ` +
      "An upload goes with the last run or conversation that holds it, or after a day if none does.",
  );
}

function invalid(message: string): ChainyardError {
  return new ChainyardError("invalid_input", message);
}

/** Base64 as tools write it: with or without padding and line breaks, in either alphabet, or in a data: URL. */
function* decode(
  data: string | undefined,
  subject: string,
): Sliced<{ content: Buffer; media_type?: string } | undefined> {
  if (data === undefined) return undefined;
  const [prefix = "", media_type] = /^data:([^,]{0,256});base64,/i.exec(data) ?? [];
  const parts: Buffer[] = [];
  let from = prefix.length;
  // Stretches of the bare alphabet are decoded one by one. A few such characters stay, for the check of what follows.
  for (; from + base64AtATime + 4 < data.length; from += base64AtATime) {
    yield;
    if (/[^\w+/-]/.test(data.slice(from, from + base64AtATime + 4))) break;
    parts.push(Buffer.from(data.slice(from, from + base64AtATime), "base64"));
  }
  const base64 = data.slice(from);
  if (/[^\w+/=\s-]|=\s*[^=\s]|[^=\s] +[^=\s]/.test(base64)) throw invalid(`${subject} has data that is not base64.`);
  return { content: yield* joinBytes([...parts, Buffer.from(base64, "base64")]), media_type };
}
