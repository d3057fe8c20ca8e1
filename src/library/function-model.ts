import { untilAborted } from "../base/bounded/until-aborted.js";
import { ChainyardError, messageOf } from "../base/errors.js";
import type { ModelReply, ModelRequest, Models } from "../connectors/models/model.js";
import { withCeiling } from "../connectors/models/policy/with-ceiling.js";
import { withFiles } from "../connectors/models/policy/with-files.js";

/** Stands in for every model. It gives the answer's text, or those fields of a reply that matter to it. */
export type ModelFunction = (
  request: ModelRequest,
  options: { signal: AbortSignal },
) => string | Partial<ModelReply> | Promise<string | Partial<ModelReply>>;

export function functionModel(answer: ModelFunction): Models {
  const resolve: Models["resolve"] = (name = "default") => ({ name, id: name, accepts: ["image", "pdf"] });
  const complete: Models["complete"] = async (request, { signal, sink }) => {
    // A function may ignore its signal, and a deadline must fire all the same.
    const given = await untilAborted(ask(answer, request, signal), signal);
    const finish_reason = given.parts?.some(({ type }) => type === "tool_call") ? "tool_calls" : "stop";
    const reply: ModelReply = { text: "", model: request.model ?? "default", finish_reason, ...given };
    sink?.write(reply.text);
    return reply;
  };
  return {
    names: undefined,
    resolve,
    ...withFiles(withCeiling({ complete }), resolve()),
    embedder(name) {
      throw new ChainyardError("model_failed", `The model function cannot stand in for the embedding model "${name}".`);
    },
    close: async () => {},
  };
}

async function ask(answer: ModelFunction, request: ModelRequest, signal: AbortSignal): Promise<Partial<ModelReply>> {
  let given: Awaited<ReturnType<ModelFunction>>;
  try {
    given = await answer(request, { signal });
  } catch (cause) {
    throw new ChainyardError("model_failed", `The model function threw: ${messageOf(cause)}`, { cause });
  }
  if (typeof given === "string") return { text: given };
  if (typeof given?.text === "string" || Array.isArray(given?.parts)) return given;
  throw new ChainyardError(
    "model_failed",
    "The model function must give a string, or an object with `text` or `parts`. Give a typed answer as JSON text.",
  );
}
