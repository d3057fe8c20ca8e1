import { z } from "zod";
import { callerIdSchema } from "./names.js";

const fileNameSchema = callerIdSchema.describe("The file's name, which the model is shown");

const facts = {
  name: z.string().optional(),
  media_type: z.string().describe("By the file's own signature, or else as the caller said"),
  bytes: z.int().describe("Its size"),
  sha256: z.string().describe("The digest of its content, in hex"),
};

export const uploadedFileSchema = z
  .object({ id: z.string(), ...facts, user: z.string().optional() })
  .meta({ id: "UploadedFile" });

export const runFileSchema = z
  .object({ file_id: z.string().optional().describe("Given where it was uploaded"), ...facts })
  .meta({ id: "RunFile", description: "A file as runs and messages show it, without its content" });

export const givenFileSchema = z
  .strictObject({
    file_id: callerIdSchema.optional().describe("The id of an upload"),
    data: z.string().optional().describe("In place of an id: the content, as base64 or as a data: URL"),
    name: fileNameSchema.optional(),
    media_type: z.string().max(256).optional(),
    bytes: z.int().optional().describe("Ignored"),
    sha256: z.string().max(64).optional().describe("Names a file as an earlier run showed it"),
  })
  .meta({ id: "GivenFile", description: "`{file_id}`, or `{name?, media_type?, data}`" });

export const uploadQuerySchema = z.object({
  name: fileNameSchema.optional(),
  user: callerIdSchema.optional().describe("The end user whose file it is, and with whom it is erased"),
});

export type UploadedFile = z.infer<typeof uploadedFileSchema>;
export type RunFile = z.infer<typeof runFileSchema>;
export type GivenFile = z.infer<typeof givenFileSchema>;
