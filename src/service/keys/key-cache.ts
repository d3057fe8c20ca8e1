import { setTimeout as sleep } from "node:timers/promises";
import type { Rights } from "../../../schemas/rights.js";
import type { KeyStore } from "../store/keys.js";

/** How long a replica trusts its cache before it asks whether any key has been revoked. */
const leaseMs = 500;
const mostCached = 200_000;

/** The stored keys that have been used, by their digests, so that a request costs no query. */
export class KeyCache {
  private keys = new Map<string, Rights>();
  private revocations: number | undefined;
  private checkedAt = Number.NEGATIVE_INFINITY;
  private checking: Promise<void> | undefined;

  /** `isShared` says whether other processes can revoke keys. */
  constructor(
    private readonly store: KeyStore,
    private readonly isShared: boolean,
  ) {}

  find(digest: string): Rights | Promise<Rights | undefined> {
    const age = this.isShared ? performance.now() - this.checkedAt : 0;
    if (age >= leaseMs) return this.check().then(() => this.keys.get(digest) ?? this.load(digest));
    // Renewed early, the lease holds up no request. If this fails, the request that finds it expired reports why.
    if (age >= leaseMs / 2) this.check().catch(() => {});
    return this.keys.get(digest) ?? this.load(digest);
  }

  /** Call it after a revocation has been committed. It resolves once no replica can accept those keys. */
  async outlast(): Promise<void> {
    this.keys = new Map();
    if (this.isShared) await sleep(leaseMs);
  }

  private async load(digest: string): Promise<Rights | undefined> {
    // A key that is revoked during the query goes into the map that the revocation threw away.
    const { keys } = this;
    const rights = await this.store.withDigest(digest);
    if (keys.size >= mostCached) keys.clear();
    if (rights) keys.set(digest, rights);
    return rights;
  }

  private check(): Promise<void> {
    const askedAt = performance.now();
    this.checking ??= this.store
      .countRevocations()
      .then((revocations) => {
        if (revocations !== this.revocations) this.keys = new Map();
        [this.revocations, this.checkedAt] = [revocations, askedAt];
      })
      .finally(() => {
        this.checking = undefined;
      });
    return this.checking;
  }
}
