import { Readable } from "node:stream";
import { z } from "zod";
import { type UploadedFile, uploadedFileSchema, uploadQuerySchema } from "../schemas/file.js";
import type { Limits } from "../schemas/limits.js";
import { callerIdSchema } from "../schemas/names.js";
import type { Files } from "../src/service/files/files.js";
import type { Server } from "./platform/server.js";
import { parseFields, readUpload, uploadMedia } from "./read-upload.js";

const path = "/v1/files/:id";
const named = (operationId: string, summary: string) => ({ operationId, summary, tags: ["files"] });
const ofFile = {
  params: z.object({ id: callerIdSchema }),
  querystring: z.object({ user: callerIdSchema.optional().describe("Given, a file of any other user is not found") }),
};

export function fileRoutes(server: Server, files: Files, limits: Limits): void {
  const upload = {
    ...named("uploadFile", "Upload a file, for runs and messages to name by its id"),
    description: "The body is the file itself, or a multipart form with one file and the query's fields.",
    querystring: uploadQuerySchema,
    requestMedia: uploadMedia,
    response: { 201: uploadedFileSchema },
  };
  const config = { access: "run", subject: "user", rawBody: true } as const;
  server.post("/v1/files", { schema: upload, config, bodyLimit: limits.document_bytes }, async (request, reply) => {
    const { caller, query } = request;
    const { file, fields } = await readUpload(request);
    const { name, user } = parseFields(uploadQuerySchema, { name: file.name, ...fields, ...query });
    return reply.code(201).send(await files.upload(caller.namespace, { ...file, name }, caller.userFor(user)));
  });

  const get = { ...named("getFile", "Describe a file"), ...ofFile, response: { 200: uploadedFileSchema } };
  server.get(path, { schema: get, config: { access: "read", subject: "user" } }, ({ caller, params, query }) =>
    files.get(caller.namespace, params.id, caller.userFor(query.user)),
  );

  const download = {
    ...named("getFileContent", "Download a file"),
    ...ofFile,
    responseMedia: { "application/octet-stream": z.file(), "*/*": z.file() },
  };
  server.get(
    `${path}/content`,
    { schema: download, config: { access: "read", subject: "user" } },
    async ({ caller, params, query }, reply) => {
      const file = await files.get(caller.namespace, params.id, caller.userFor(query.user));
      return reply.headers(downloadHeaders(file)).send(Readable.from(files.content(caller.namespace, file)));
    },
  );

  const remove = { ...named("deleteFile", "Delete a file"), ...ofFile, response: { 204: z.undefined() } };
  server.delete(
    path,
    { schema: remove, config: { access: "write", subject: "user" } },
    async ({ caller, params, query }, reply) => {
      await files.remove(caller.namespace, params.id, caller.userFor(query.user));
      return reply.code(204).send();
    },
  );
}

/** The types that run nothing, even in a page that shows the content from a `blob:` URL, where no header counts. */
const inert = /^(image\/(png|jpeg|gif|webp|heic)|text\/(plain|csv|markdown)|application\/pdf)(;|$)/;

function downloadHeaders({ name, media_type, bytes }: UploadedFile): Record<string, string | number> {
  const escaped = Buffer.from(name ?? "")
    .toString("hex")
    .replace(/../g, escapeByte);
  return {
    "content-type": inert.test(media_type) ? media_type : "application/octet-stream",
    "content-length": bytes,
    "content-disposition": name ? `attachment; filename*=UTF-8''${escaped}` : "attachment",
    "x-content-type-options": "nosniff",
    "content-security-policy": "default-src 'none'; sandbox",
    "cache-control": "private, no-store",
  };
}

function escapeByte(hex: string): string {
  const character = String.fromCharCode(Number.parseInt(hex, 16));
  return /[\w.-]/.test(character) ? character : `%${hex.toUpperCase()}`;
}
