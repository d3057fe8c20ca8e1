import {
  type ArcadiaMessage,
  arcadiaChatRequestSchema,
  arcadiaErrorSchema,
  arcadiaMessageSchema,
} from "../../schemas/arcadia.js";
import { toJson } from "../../schemas/json-text.js";
import type { Run } from "../../schemas/run.js";
import { runHeadersSchema } from "../../schemas/run-request.js";
import type { ChainyardError } from "../../src/base/errors.js";
import type { Files } from "../../src/service/files/files.js";
import type { RunOrder } from "../../src/service/runs/order.js";
import { type Answers, type AnswerWriter, errorText, referencesOf } from "../answers.js";
import type { EventStream } from "../event-streams.js";
import type { Server } from "../platform/server.js";

export const arcadiaError = (error: ChainyardError) => ({ error: errorText(error) });

/** KubeAGI Arcadia's chat endpoint, in which an application is a stored chain. */
export function arcadiaChatRoute(server: Server, answers: Answers, files: Files): void {
  server.post(
    "/chat",
    {
      schema: {
        operationId: "arcadiaChat",
        summary: "Send a message as Arcadia's clients do",
        description: "The body is JSON, whatever its Content-Type.",
        tags: ["arcadia"],
        headers: runHeadersSchema,
        body: arcadiaChatRequestSchema,
        response: { 200: arcadiaMessageSchema, default: arcadiaErrorSchema },
        responseMedia: { "text/event-stream": arcadiaMessageSchema },
      },
      config: { access: "run", subject: "order", bodyFormat: "json", renderError: arcadiaError },
    },
    async ({ caller, body, headers }, reply) => {
      const namespace = caller.namespaceFor(body.app_namespace ?? undefined);
      const id = body.conversation_id ?? body.conversion_id;
      const order: RunOrder = {
        ...(await files.forMessage(namespace, id, caller.user, body.files ?? [])),
        namespace,
        chain: body.app_name,
        message: body.query,
        tokens: body.tokens,
        conversation: { id },
        idempotencyKey: headers["idempotency-key"],
      };
      const inOldSpelling = "conversion_id" in body;
      if (body.response_mode === "streaming") {
        await answers.stream(reply, order, (stream, run) => eventWriter(stream, headOf(run, inOldSpelling)));
        return reply;
      }
      const run = await answers.whole(reply, order);
      return { ...headOf(run, inOldSpelling), message: run.text ?? "", references: arcadiaReferences(run) };
    },
  );
}

type Head = Omit<ArcadiaMessage, "message">;

function headOf({ id, conversation_id = "", created_at }: Run, inOldSpelling: boolean): Head {
  return { conversation_id, conversion_id: inOldSpelling ? conversation_id : undefined, message_id: id, created_at };
}

/** The stream has no closing event. One with no text carries the references, or the ids of an empty answer. */
function eventWriter(stream: EventStream, head: Head): AnswerWriter {
  const send = (event: ArcadiaMessage) => stream.send(toJson(event));
  // Otherwise the headers would wait for the first text.
  stream.heartbeat();
  return {
    text: (message) => send({ ...head, message }),
    succeeded(run) {
      const references = arcadiaReferences(run);
      if (references || !run.text) send({ ...head, message: "", references });
    },
    failed: (error) => stream.send(toJson(arcadiaError(error)), "error"),
  };
}

function arcadiaReferences(run: Run): ArcadiaMessage["references"] {
  return referencesOf(run)?.map(({ content, score, document, page }) => ({
    content,
    score,
    file_name: document,
    page_number: page,
  }));
}
