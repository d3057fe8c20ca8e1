import { hash } from "node:crypto";
import type { Rights } from "../../schemas/rights.js";
import { type Settings, scopeSchema } from "../../schemas/settings.js";
import { ChainyardError } from "../../src/base/errors.js";
import { type Keys, storedKeyPattern } from "../../src/service/keys/keys.js";

const everyRight: Rights = { scopes: scopeSchema.options };

/** Tells the rights of a request by its bearer key: one of the settings, or one that was made at run time. */
export class Keyring {
  /** By digest, so the time that a look-up takes tells nothing of any key, not even its length. */
  private readonly configured = new Map<string, Rights>();

  constructor(
    { keys, api_key }: Pick<Settings, "keys" | "api_key">,
    private readonly stored: Pick<Keys, "find">,
  ) {
    for (const { key, name, namespace, scopes, requests_per_minute, store } of keys) {
      const digest = hash("sha256", key);
      const id = name ?? `key-${digest.slice(0, 8)}`;
      this.configured.set(digest, {
        id,
        namespace,
        scopes,
        requestsPerMinute: requests_per_minute,
        ...(store === false && { store }),
      });
    }
    if (api_key !== undefined) this.configured.set(hash("sha256", api_key), { ...everyRight, id: "admin" });
  }

  /** The settings have no key, so a request needs none. */
  get isOpen(): boolean {
    return this.configured.size === 0;
  }

  /** It is a promise only where the store has to be asked. */
  find(authorization: string | undefined): Rights | Promise<Rights> {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (token !== undefined && storedKeyPattern.test(token)) {
      const found = this.stored.find(token);
      return found instanceof Promise ? found.then((rights) => valid(rights ?? this.inSettings(token))) : valid(found);
    }
    if (this.isOpen) return everyRight;
    if (token !== undefined) return valid(this.inSettings(token));
    throw new ChainyardError("unauthorized", 'This needs a key: send the header "Authorization: Bearer YOUR_KEY".');
  }

  private inSettings(token: string): Rights | undefined {
    return this.configured.get(hash("sha256", token));
  }
}

function valid(rights: Rights | undefined): Rights {
  if (!rights) throw new ChainyardError("unauthorized", "The bearer key is not one of this service's, or was revoked.");
  if (rights.expiresAt === undefined || Date.now() < rights.expiresAt) return rights;
  throw new ChainyardError("unauthorized", `The bearer key expired at ${new Date(rights.expiresAt).toISOString()}.`);
}
