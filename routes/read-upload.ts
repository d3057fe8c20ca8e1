import type { FastifyRequest } from "fastify";
import { type ZodType, z } from "zod";
import { ChainyardError, messageOf } from "../src/base/errors.js";
import type { FileContent } from "../src/service/files/describe-file.js";

export interface Upload {
  file: FileContent;
  /** A form's other fields. */
  fields: Record<string, string>;
}

/** The form comes first, because a generated Java client takes the first, and can send a file's bytes in no other way. */
export const uploadMedia = {
  "multipart/form-data": z.object({ file: z.file() }),
  "application/octet-stream": z.file(),
};

/** The file of a `rawBody` route: the body itself, or the one file of a form. */
export async function readUpload({ body, headers }: FastifyRequest): Promise<Upload> {
  // `rawBody` makes it one.
  const content = body as Buffer;
  const type = headers["content-type"];
  if (!type || !/^\s*multipart\/form-data/i.test(type)) return { file: { content, media_type: type }, fields: {} };
  const { files, fields } = await readForm(content, type).catch((error: unknown) => {
    throw new ChainyardError("invalid_request", `The form cannot be read: ${messageOf(error)}.`);
  });
  const [file] = files;
  if (file && files.length === 1) return { file, fields };
  throw new ChainyardError(
    "invalid_request",
    `The form must have one file, as \`curl -F file=@scan.pdf\` sends it, and has ${files.length}.`,
  );
}

export function parseFields<Fields>(schema: ZodType<Fields>, fields: object): Fields {
  const { data, error } = schema.safeParse(fields);
  if (!error) return data;
  const [issue] = error.issues;
  throw new ChainyardError("invalid_request", `The form's "${issue?.path.join(".")}" is not valid: ${issue?.message}.`);
}

async function readForm(body: Buffer, type: string): Promise<{ files: FileContent[]; fields: Upload["fields"] }> {
  const { Busboy } = await import("@fastify/busboy");
  return new Promise((resolve, reject) => {
    const files: FileContent[] = [];
    const fields = new Map<string, string>();
    new Busboy({ headers: { "content-type": type }, limits: { parts: 100 } })
      .on("field", (name, value) => fields.set(name, value))
      .on("file", (_field, stream, name, _encoding, mediaType) => {
        const pieces: Buffer[] = [];
        stream.on("error", reject);
        stream.on("data", (piece: Buffer) => pieces.push(piece));
        stream.on("end", () => {
          const content = pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
          // A part with no type is said to be plain text.
          files.push({
            content,
            name: name || undefined,
            media_type: mediaType === "text/plain" ? undefined : mediaType,
          });
        });
      })
      .on("error", reject)
      .on("finish", () => resolve({ files, fields: Object.fromEntries(fields) }))
      .end(body);
  });
}
