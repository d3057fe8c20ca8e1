import { z } from "zod";
import { keyPageSchema, newKeySchema, type StoredKey } from "../../schemas/key.js";
import { ChainyardError } from "../../src/base/errors.js";
import { exitCodes } from "../perform.js";
import { mostDepth, readObject } from "../read-arguments.js";
import { Remote, type RemoteOptions } from "../remote.js";
import { note, printJson, say } from "../terminal/print.js";

interface CreateOptions extends RemoteOptions {
  scope?: string[];
  chain?: string[];
  user?: string;
  vars?: string;
  expires?: string;
  requestsPerMinute?: number;
  maxCost?: string;
  store: boolean;
}

const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export async function createKey(name: string | undefined, options: CreateOptions): Promise<number> {
  const key = await new Remote(options).send(newKeySchema, "POST", "/v1/keys", {
    name,
    scopes: options.scope?.flatMap((scopes) => scopes.split(",")),
    chains: options.chain?.flatMap((chains) => chains.split(",")),
    user: options.user,
    vars: options.vars === undefined ? undefined : await readObject(options.vars, "--vars", mostDepth),
    expires_at: options.expires && timeOf(options.expires),
    requests_per_minute: options.requestsPerMinute,
    max_cost: options.maxCost === undefined ? undefined : maxCostOf(options.maxCost),
    store: options.store ? undefined : false,
  });
  if (options.json) printJson(key);
  else {
    note(`${lineOf(key)}\nKeep the secret now: it is not shown again.`);
    say(key.key);
  }
  return exitCodes.done;
}

export async function listKeys(options: RemoteOptions & { user?: string }): Promise<number> {
  const remote = new Remote(options);
  const query = new URLSearchParams({ limit: "1000", ...(options.user !== undefined && { user: options.user }) });
  const keys: StoredKey[] = [];
  for (;;) {
    const page = await remote.send(keyPageSchema, "GET", `/v1/keys?${query}`);
    keys.push(...page.data);
    if (page.next_cursor === undefined) break;
    query.set("cursor", page.next_cursor);
  }
  if (options.json) printJson({ keys });
  else if (keys.length === 0) note("There are no keys.");
  else for (const key of keys) say(lineOf(key));
  return exitCodes.done;
}

export async function revokeKey(id: string, options: RemoteOptions): Promise<number> {
  // A secret in a URL would reach the logs of any proxy.
  if (id.startsWith("cyk_"))
    throw new ChainyardError("invalid_request", 'Give the key\'s id, not its secret. "chainyard keys list" shows it.');
  await new Remote(options).send(z.undefined(), "DELETE", `/v1/keys/${encodeURIComponent(id)}`);
  if (options.json) printJson({ id, revoked: true });
  else say(`${id} is revoked.`);
  return exitCodes.done;
}

/** The server checks whatever is not a duration. */
function timeOf(text: string): string {
  const [, count, unit = ""] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  return count === undefined ? text : new Date(Date.now() + Number(count) * (unitMs[unit] ?? 0)).toISOString();
}

function maxCostOf(text: string): { amount: number; per: string } {
  const [, amount, per] = /^(\d+(?:\.\d+)?)\/(day|month)$/.exec(text) ?? [];
  if (per !== undefined) return { amount: Number(amount), per };
  throw new ChainyardError("invalid_request", "--max-cost must look like 0.50/day or 20/month.");
}

function lineOf({ id, name, scopes, chains, user, expires_at, max_cost, spent, store }: StoredKey): string {
  const parts = [
    id,
    name,
    `scopes: ${scopes.join(",")}`,
    chains && `chains: ${chains.join(",")}`,
    user && `user: ${user}`,
    max_cost && `spent: ${spent} of ${max_cost.amount} a ${max_cost.per}`,
    store === false && "store: false",
    expires_at && `expires: ${expires_at}`,
  ];
  return parts.filter(Boolean).join("  ");
}
