import type { UploadedFile } from "../../../schemas/file.js";
import type { Catalog } from "../catalog/catalog.js";
import type { RunOrder } from "../runs/order.js";
import type { FileRow, FileStore } from "../store/files.js";
import { newId } from "../store/time-ids.js";
import { admitFiles } from "./admit-files.js";
import { describeFile, type FileContent } from "./describe-file.js";
import { noSuchUpload } from "./file-intake.js";
import type { FileDeps } from "./run-files.js";

/** Uploads. Given a user, another user's file is not found. */
export class Files {
  constructor(private readonly deps: FileDeps & { files: FileStore; catalog: Catalog }) {}

  async upload(
    namespace: string,
    given: FileContent,
    user: string | undefined,
    conversation?: string,
  ): Promise<UploadedFile> {
    const { file, damage = null } = await describeFile(given, this.deps.resources.limits, "The file");
    const owners = { user_id: user ?? null, conversation_id: conversation ?? null };
    const row = { ...file, ...owners, id: newId(), name: file.name ?? null, damage };
    await this.deps.files.add(namespace, row, given.content);
    return uploadOf(row);
  }

  /** It will go with the next message, so one that the chain could not use is refused now, and blocks no message. */
  async uploadToConversation(
    { namespace, chain: ref, conversation }: { namespace: string; chain: string; conversation: string },
    given: FileContent,
    user: string | undefined,
  ): Promise<UploadedFile> {
    const { chain } = await this.deps.catalog.runnable(namespace, ref);
    const { content: data, ...facts } = given;
    await admitFiles(this.deps, { namespace, user }, { files: [{ ...facts, data }] }, chain);
    return this.upload(namespace, given, user, conversation);
  }

  /** A message's files, which it names by their ids or their names, and the conversation's uploads that none has had yet. */
  async forMessage(
    namespace: string,
    conversation: string | undefined,
    user: string | undefined,
    named: string[],
  ): Promise<Pick<RunOrder, "files" | "uploaded">> {
    const uploads = conversation ? await this.deps.files.ofConversation(namespace, conversation, user) : [];
    const ids = named.map((name) => uploads.findLast((upload) => upload.name === name)?.id ?? name);
    const waiting = uploads.filter(({ id, sent }) => !sent && !ids.includes(id)).map(({ id }) => id);
    const [files, uploaded] = [ids, waiting].map((list) =>
      list.length > 0 ? list.map((file_id) => ({ file_id })) : undefined,
    );
    return { files, uploaded };
  }

  async get(namespace: string, id: string, user: string | undefined): Promise<UploadedFile> {
    const row = await this.deps.files.get(namespace, id);
    if (row && (user === undefined || row.user_id === user)) return uploadOf(row);
    throw noSuchUpload(id, user);
  }

  content(namespace: string, { sha256 }: UploadedFile): AsyncIterable<Buffer> {
    return this.deps.files.pieces(namespace, sha256);
  }

  /** The runs and conversations that hold its content keep it. */
  async remove(namespace: string, id: string, user: string | undefined): Promise<void> {
    await this.get(namespace, id, user);
    await this.deps.files.remove(namespace, id);
  }
}

function uploadOf({ id, name, media_type, bytes, sha256, user_id }: FileRow): UploadedFile {
  return { id, name: name ?? undefined, media_type, bytes, sha256, user: user_id ?? undefined };
}
