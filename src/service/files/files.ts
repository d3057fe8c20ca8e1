import type { UploadedFile } from "../../../schemas/file.js";
import type { Limits } from "../../../schemas/limits.js";
import { ChainyardError } from "../../base/errors.js";
import type { FileRow, FileStore } from "../store/files.js";
import { newId } from "../store/time-ids.js";
import { describeFile, type FileContent } from "./describe-file.js";

/** Uploads. Given a user, another user's file is not found. */
export class Files {
  constructor(
    private readonly store: FileStore,
    private readonly limits: Limits,
  ) {}

  async upload(namespace: string, given: FileContent, user: string | undefined): Promise<UploadedFile> {
    const { file, damage = null } = await describeFile(given, this.limits, "The file");
    const row = { ...file, id: newId(), name: file.name ?? null, user_id: user ?? null, damage };
    await this.store.add(namespace, row, given.content);
    return uploadOf(row);
  }

  async get(namespace: string, id: string, user: string | undefined): Promise<UploadedFile> {
    const row = await this.store.get(namespace, id);
    if (row && (user === undefined || row.user_id === user)) return uploadOf(row);
    throw noSuchUpload(id, user);
  }

  content(namespace: string, { sha256 }: UploadedFile): AsyncIterable<Buffer> {
    return this.store.pieces(namespace, sha256);
  }

  /** The runs and conversations that hold its content keep it. */
  async remove(namespace: string, id: string, user: string | undefined): Promise<void> {
    await this.get(namespace, id, user);
    await this.store.remove(namespace, id);
  }
}

export function noSuchUpload(id: string, user: string | undefined): ChainyardError {
  return new ChainyardError(
    "not_found",
    `There is no file "${id}" ${user === undefined ? "in this namespace" : "of this user"}. ` +
      "An upload goes with the last run or conversation that holds it, or after a day if none does.",
  );
}

function uploadOf({ id, name, media_type, bytes, sha256, user_id }: FileRow): UploadedFile {
  return { id, name: name ?? undefined, media_type, bytes, sha256, user: user_id ?? undefined };
}
