import type { CallFields } from "../../../../schemas/kinds/tools.js";
import { headerProblem } from "../../../connectors/http/request.js";
import type { CompileContext } from "../../compiler/compile-context.js";

/** When a spec's HTTP call may be sent again. */
export interface CallRules {
  idempotent: boolean;
  retryStatus: readonly number[];
  idempotencyHeader: string | undefined;
}

export function checkCallRules(spec: CallFields, compiler: CompileContext): CallRules {
  const { idempotent, retry_status = [], idempotency_header } = spec;
  const problem = idempotency_header !== undefined && headerProblem(idempotency_header, "");
  if (problem) compiler.error("idempotency_header", "invalid_field", `cannot be sent. ${problem}`);
  return { idempotent, retryStatus: retry_status, idempotencyHeader: idempotency_header?.toLowerCase() };
}
