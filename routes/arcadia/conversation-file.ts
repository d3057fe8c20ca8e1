import { z } from "zod";
import { arcadiaErrorSchema, arcadiaFileFormSchema, arcadiaMessageSchema } from "../../schemas/arcadia.js";
import type { Limits } from "../../schemas/limits.js";
import type { Files } from "../../src/service/files/files.js";
import { requireChains } from "../../src/service/keys/rights.js";
import { newId } from "../../src/service/store/time-ids.js";
import type { Server } from "../platform/server.js";
import { parseFields, readUpload } from "../read-upload.js";
import { arcadiaError } from "./chat.js";

/** Arcadia's upload, whose file goes with the conversation's next message. */
export function arcadiaFileRoute(server: Server, files: Files, limits: Limits): void {
  server.post(
    "/chat/conversations/file",
    {
      schema: {
        operationId: "arcadiaUploadFile",
        summary: "Add a file to a conversation as Arcadia's clients do",
        tags: ["arcadia"],
        requestMedia: { "multipart/form-data": arcadiaFileFormSchema.extend({ file: z.file() }) },
        response: { 200: arcadiaMessageSchema, default: arcadiaErrorSchema },
      },
      config: { access: "run", subject: "user", rawBody: true, renderError: arcadiaError },
      bodyLimit: limits.document_bytes,
    },
    async (request) => {
      const { caller } = request;
      const { file, fields } = await readUpload(request);
      const form = parseFields(arcadiaFileFormSchema, fields);
      requireChains(caller.rights, [form.app_name]);
      const conversation = form.conversation_id ?? newId();
      const place = { namespace: caller.namespaceFor(form.app_namespace), chain: form.app_name, conversation };
      const { id, name } = await files.uploadToConversation(place, file, caller.userFor(undefined));
      return {
        conversation_id: conversation,
        message_id: id,
        action: "UPLOAD",
        message: "Done",
        created_at: new Date().toISOString(),
        document: { id, name, object: id },
      };
    },
  );
}
