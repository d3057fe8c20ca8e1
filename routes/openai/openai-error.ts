import type { OpenAiError } from "../../schemas/openai.js";
import { type ChainyardError, statusOf } from "../../src/base/errors.js";
import { errorText } from "../answers.js";

const typesByStatus: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  429: "rate_limit_error",
};

export function openAiError(error: ChainyardError): OpenAiError {
  const status = statusOf(error);
  const type = typesByStatus[status] ?? (status < 500 ? "invalid_request_error" : "server_error");
  return { error: { message: errorText(error), type, param: parameterOf(error), code: error.code } };
}

/** An OpenAI client that asks for what has no route, such as a stored response, can read only this shape. */
export function openAiErrorAt(url: string): typeof openAiError | undefined {
  return /^\/v1\/(models|responses|chat|completions|embeddings)([/?]|$)/.test(url) ? openAiError : undefined;
}

/** `/messages/0/role` is `messages[0].role` there. An invalid chain's faults point into its spec instead. */
function parameterOf({ code, details }: ChainyardError): string | null {
  const pointer = code === "invalid_chain" ? undefined : details.errors?.[0]?.path;
  if (!pointer) return null;
  return pointer
    .slice(1)
    .replace(/\/(\d+)(?=\/|$)/g, "[$1]")
    .replaceAll("/", ".");
}
