import { randomBytes } from "node:crypto";
import type { Logger } from "pino";
import type { KeyFilter, KeyRequest, NewKey, StoredKey } from "../../../schemas/key.js";
import { type Page, pageOf } from "../../../schemas/page.js";
import type { Rights } from "../../../schemas/rights.js";
import type { Settings } from "../../../schemas/settings.js";
import { digestOf } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import type { Database } from "../store/database.js";
import { spendingStore } from "../store/key-spending.js";
import { type KeyRecord, type KeyStore, keyStore } from "../store/keys.js";
import { newId, timeOf } from "../store/time-ids.js";
import { CostLimits } from "./cost-limits.js";
import { deriveRights } from "./derive-rights.js";
import { KeyCache } from "./key-cache.js";
import { isRestricted } from "./rights.js";

/** The prefix lets a secret scanner find one, and spares every other token a query. */
export const storedKeyPattern = /^cyk_[\w-]{43}$/;

const weekMs = 7 * 24 * 60 * 60 * 1000;

/** The keys that are made at run time. The store has only their digests. */
export class Keys {
  readonly costLimits: CostLimits;
  private readonly store: KeyStore;
  private readonly cache: KeyCache;

  constructor(database: Database, settings: Settings, log: Logger) {
    this.costLimits = new CostLimits(spendingStore(database), settings, log);
    this.store = keyStore(database);
    this.cache = new KeyCache(this.store, database.dialect === "postgres");
  }

  /** It is a promise only where the store has to be asked. */
  find(secret: string): Rights | Promise<Rights | undefined> {
    return this.cache.find(digestOf(secret));
  }

  async create(maker: Rights, namespace: string, request: KeyRequest): Promise<NewKey> {
    const id = newId();
    const key = `cyk_${randomBytes(32).toString("base64url")}`;
    const record = { id, namespace, made_by: maker.id ?? null, rights: deriveRights(maker, id, namespace, request) };
    if (!(await this.store.add(record, digestOf(key), maker.isStored === true)))
      throw new ChainyardError("unauthorized", "This key has been revoked.");
    return { ...(await this.describe(record)), key };
  }

  async get(asker: Rights, namespace: string, id: string): Promise<StoredKey> {
    const record = await this.store.get(namespace, id, onlyMakerFor(asker));
    if (record) return this.describe(record);
    throw new ChainyardError("not_found", `There is no key "${id}" in this namespace.`);
  }

  async list(asker: Rights, namespace: string, filter: KeyFilter): Promise<Page<StoredKey>> {
    const page = pageOf(
      await this.store.list(namespace, filter, onlyMakerFor(asker)),
      ({ id }) => id,
      (record) => this.describe(record),
    );
    return { ...page, data: await Promise.all(page.data) };
  }

  /** Revokes the key and those that it made. Once this resolves, no replica accepts them. */
  async revoke(asker: Rights, namespace: string, id: string): Promise<void> {
    await this.get(asker, namespace, id);
    await this.store.remove(id);
    await this.cache.outlast();
  }

  async revokeOfUser(namespace: string, user: string): Promise<void> {
    if (await this.store.removeOfUser(namespace, user)) await this.cache.outlast();
  }

  /** An expired key stays for a week, so that its holder is told why it is refused. */
  async removeExpired(): Promise<void> {
    await this.store.removeExpiredBefore(Date.now() - weekMs);
    await this.costLimits.store.removePastMonths();
  }

  private async describe({ id, namespace, made_by, rights }: KeyRecord): Promise<StoredKey> {
    const { name, scopes, chains, user, vars, requestsPerMinute, expiresAt, costLimits: [limit] = [], store } = rights;
    return {
      ...{ id, namespace, name, scopes: [...scopes], chains: chains && [...chains], user, vars, store },
      requests_per_minute: requestsPerMinute,
      expires_at: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
      max_cost: limit && { amount: limit.amount, per: limit.per },
      spent: limit && (await this.costLimits.store.spent(limit)),
      made_by: made_by ?? undefined,
      created_at: new Date(timeOf(id)).toISOString(),
    };
  }
}

/** A restricted key sees and revokes only the keys that it made. */
function onlyMakerFor(asker: Rights): string | undefined {
  return isRestricted(asker) ? asker.id : undefined;
}
