/** Every error code, with the HTTP status and title that it is answered with. */
export const errorCatalogue = {
  invalid_request: { status: 400, title: "Invalid request" },
  unauthorized: { status: 401, title: "Unauthorized" },
  forbidden: { status: 403, title: "Forbidden" },
  not_found: { status: 404, title: "Not found" },
  conflict: { status: 409, title: "Conflict" },
  idempotency_conflict: { status: 409, title: "The idempotency key belongs to another request" },
  conversation_busy: { status: 409, title: "The conversation has an unfinished run" },
  breaking_change: { status: 409, title: "The version would break the alias's callers" },
  cancelled: { status: 409, title: "The run was cancelled" },
  precondition_failed: { status: 412, title: "It is not at the version that the request expects" },
  too_large: { status: 413, title: "Too large" },
  unsupported_media_type: { status: 415, title: "Unsupported media type" },
  invalid_chain: { status: 422, title: "The spec has problems" },
  invalid_document: { status: 422, title: "The document cannot be read" },
  missing_input: { status: 422, title: "An input is missing" },
  invalid_input: { status: 422, title: "An input does not fit its schema" },
  invalid_output: { status: 422, title: "An output does not fit its schema" },
  extra_input: { status: 422, title: "A branch was given an input that it does not take" },
  expression_failed: { status: 422, title: "An expression failed" },
  unknown_choice: { status: 422, title: "The choice matches no label" },
  request_not_allowed: { status: 422, title: "The outbound request is not allowed" },
  budget_exceeded: { status: 422, title: "The run's budget is spent" },
  context_too_long: { status: 422, title: "The prompt is too long for the model" },
  chain_failed: { status: 422, title: "The chain failed" },
  rejected: { status: 422, title: "An approval was rejected" },
  replay_diverged: { status: 422, title: "The replay needs a call that was not recorded" },
  rate_limited: { status: 429, title: "Too many requests" },
  internal_error: { status: 500, title: "Internal error" },
  model_failed: { status: 502, title: "The model call failed" },
  invalid_model_output: { status: 502, title: "The model's answer is not usable" },
  tool_failed: { status: 502, title: "A tool failed" },
  outcome_unknown: { status: 502, title: "An unsafe call may or may not have had its effect" },
  model_unavailable: { status: 503, title: "The model is unavailable" },
  overloaded: { status: 503, title: "The service is overloaded" },
  storage_unavailable: { status: 503, title: "The store is unavailable" },
  interrupted: { status: 503, title: "The run was interrupted" },
  timeout: { status: 504, title: "A deadline passed" },
} as const;

export type ErrorCode = keyof typeof errorCatalogue;

export function isErrorCode(code: string): code is ErrorCode {
  return Object.hasOwn(errorCatalogue, code);
}

export function titleOf(code: string): string {
  return errorCatalogue[isErrorCode(code) ? code : "internal_error"].title;
}

/** A budget that is renewed, as a key's is, is worth asking again later. A run's own is not. */
export function statusOf({ code, details }: ChainyardError): number {
  return code === "budget_exceeded" && details.retryAfterMs !== undefined ? 429 : errorCatalogue[code].status;
}

/** One of several things wrong with a document, at a JSON Pointer into it. */
export interface Fault {
  path: string;
  code: string;
  message: string;
}

export interface ErrorDetails {
  /** The path of the step that failed. */
  path?: string;
  errors?: Fault[];
  runId?: string;
  /** The same call may succeed if it is made again. */
  transient?: boolean;
  /** The call certainly never reached the other side, so even an unsafe one may be made again. */
  undelivered?: boolean;
  /** The run made an unsafe call, so its caller must not send it again unasked. */
  hadEffects?: boolean;
  retryAfterMs?: number;
  /** The request's field, or the limit, that would have allowed what was refused. */
  needs?: string;
  cause?: unknown;
}

/** The one error type. Its message says what was wrong, where, and what to do, and is safe to show to the caller. */
export class ChainyardError extends Error {
  override readonly name = "ChainyardError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message, { cause: details.cause });
  }

  with(details: ErrorDetails): ChainyardError {
    return new ChainyardError(this.code, this.message, { ...this.details, ...details });
  }
}

export function hasCode(error: unknown, code: ErrorCode): error is ChainyardError {
  return error instanceof ChainyardError && error.code === code;
}

/** Anything that is not ours is a bug: its text stays in the cause, for the log, and never reaches a caller. */
export function toChainyardError(error: unknown): ChainyardError {
  if (error instanceof ChainyardError) return error;
  return new ChainyardError("internal_error", "Something went wrong in the service; its log has the cause.", {
    cause: error,
  });
}

/** Why a signal ended a call that had not been sent yet. */
export function abortedUnsent({ reason }: AbortSignal): unknown {
  return reason instanceof ChainyardError ? reason.with({ undelivered: true }) : reason;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
