import { isDeepStrictEqual } from "node:util";
import { isObject, type Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Rights } from "../../../schemas/rights.js";
import type { Run } from "../../../schemas/run.js";
import type { RunOrder } from "../runs/order.js";
import { forbidden, requireChains } from "./rights.js";

/** The order as its key allows it, in whichever protocol it came, with the key's user and vars set. */
export function admitOrder(key: Rights, order: RunOrder): RunOrder {
  if (key.store === false && order.store) throw forbidden('This key has store: false. Leave "store" out.');
  const store = key.store ?? order.store;
  if (!key.isStored) return { ...order, key, store };
  admitChain(key, order);
  // The service would call any address for a stranger's page, with the whole run and a credential of the operator's.
  if (key.user !== undefined && order.webhook) throw forbidden("A key that is bound to a user cannot set a webhook.");
  return {
    ...order,
    key,
    store,
    user: userFor(key, order.user),
    vars: varsFor(key, order.vars),
    // No caller's text has a control character, so no other key can name this one.
    idempotencyKey: order.idempotencyKey && `${key.user ?? key.id}\u001f${order.idempotencyKey}`,
  };
}

/** A reply goes to a run that keeps what it started with, so that has to agree with what the reply's key demands. */
export function admitReply({ key, store }: RunOrder, run: Run, vars: Values = {}): void {
  if (Object.entries(key?.vars ?? {}).some(([name, value]) => !isDeepStrictEqual(vars[name], value)))
    throw forbidden("The conversation's unfinished run has other vars than this key sets.");
  if (store === false && run.store !== false)
    throw forbidden("The conversation's unfinished run is stored, so a reply to it cannot have store: false.");
}

/** The user that a request acts for, given the one that it names. */
export function userFor(key: Rights, named: string | undefined): string | undefined {
  if (key.user === undefined || named === undefined || named === key.user) return key.user ?? named;
  throw forbidden(`This key acts only for the user ${toJson(key.user)}. Leave "user" out.`);
}

/** A key that an end user holds vouches for its own vars and no others. */
export function varsFor(key: Rights, given: Values | undefined): Values | undefined {
  const fixed = key.vars ?? {};
  for (const [name, value] of Object.entries(given ?? {})) {
    if (Object.hasOwn(fixed, name) ? isDeepStrictEqual(fixed[name], value) : key.user === undefined) continue;
    throw forbidden(`This key cannot set the var ${toJson(name.slice(0, 200))}. Leave it out.`);
  }
  return key.vars ? { ...given, ...key.vars } : given;
}

function admitChain(key: Rights, { chain, replay }: RunOrder): void {
  if (typeof chain !== "string" && key.user !== undefined)
    throw forbidden("A key that is bound to a user can run only stored chains.");
  if (!key.chains) return;
  const replayed = replay?.runnable.stored;
  const refs = typeof chain !== "string" ? toolRefsOf(chain) : [chain || `${replayed?.name}@${replayed?.version}`];
  requireChains(key, refs);
}

/** The chains that an orchestrator combines. A spec that can do anything else gives none. */
function toolRefsOf({ type, tools, apis, mcp_servers, fallback }: Values): string[] {
  const hasOthers = [apis, mcp_servers].some((list) => Array.isArray(list) && list.length > 0) || fallback;
  if (type !== "orchestrator" || hasOthers || !isObject(tools)) return [];
  const refs = Object.values(tools).map((tool) =>
    isObject(tool) && tool.type === "ref" && Object.keys(tool).length === 2 ? tool.chain : undefined,
  );
  return refs.every((ref) => typeof ref === "string") ? refs : [];
}
