import { toJson } from "../../../schemas/json-text.js";
import type { KeyRequest, MaxCost } from "../../../schemas/key.js";
import type { Rights } from "../../../schemas/rights.js";
import { ChainyardError } from "../../base/errors.js";
import { userFor, varsFor } from "./admit-order.js";
import { forbidden, mayRun } from "./rights.js";

const mostVarBytes = 16_384;

/** The rights of a key that `maker` asks for. It takes on each restriction of its maker's that it does not narrow. */
export function deriveRights(maker: Rights, id: string, namespace: string, asked: KeyRequest): Rights {
  const scopes = [...new Set(asked.scopes ?? (["run"] as const))];
  const expiresAt = asked.expires_at === undefined ? undefined : Date.parse(asked.expires_at);
  if (expiresAt !== undefined && expiresAt <= Date.now()) throw invalid("/expires_at", "is in the past.");
  if (toJson(asked.vars ?? {}).length > mostVarBytes) throw invalid("/vars", `is larger than ${mostVarBytes} bytes.`);

  const [makersLimit] = maker.costLimits ?? [];
  const excesses = {
    scopes: scopes.some((scope) => !maker.scopes.includes(scope)),
    chains: asked.chains?.some((ref) => !mayRun(maker, ref)),
    requests_per_minute: isAbove(asked.requests_per_minute, maker.requestsPerMinute),
    expires_at: isAbove(expiresAt, maker.expiresAt),
    max_cost: isAbove(asked.max_cost?.amount, makersLimit?.amount),
    store: asked.store === true && maker.store === false,
  };
  const [field] = Object.entries(excesses).find(([, exceeds]) => exceeds) ?? [];
  if (field) throw forbidden(`/${field} allows more than this key has itself. A key never has more than its maker.`);

  return {
    id,
    name: asked.name,
    isStored: true,
    namespace,
    scopes,
    requestsPerMinute: asked.requests_per_minute ?? maker.requestsPerMinute,
    expiresAt: expiresAt ?? maker.expiresAt,
    chains: asked.chains ?? maker.chains,
    user: userFor(maker, asked.user),
    vars: varsFor(maker, asked.vars),
    costLimits: costLimitsOf(id, asked.max_cost, maker),
    store: asked.store === false ? false : maker.store,
  };
}

function costLimitsOf(id: string, own: MaxCost | undefined, { costLimits }: Rights): Rights["costLimits"] {
  return own ? [{ id, ...own }, ...(costLimits ?? [])] : costLimits;
}

function isAbove(asked: number | undefined, most: number | undefined): boolean {
  return asked !== undefined && most !== undefined && asked > most;
}

function invalid(path: string, complaint: string): ChainyardError {
  const message = `${path} ${complaint}`;
  return new ChainyardError("invalid_request", message, { errors: [{ path, code: "invalid_field", message }] });
}
