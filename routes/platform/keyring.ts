import { hash, timingSafeEqual } from "node:crypto";
import { type Settings, scopeSchema } from "../../schemas/settings.js";
import { ChainyardError } from "../../src/base/errors.js";
import type { Rights } from "./caller.js";

export interface KnownKey extends Rights {
  digest: Buffer;
  requestsPerMinute?: number;
}

const digestOf = (key: string) => hash("sha256", key, "buffer");

export function keyringOf({ keys, api_key }: Pick<Settings, "keys" | "api_key">): KnownKey[] {
  const keyring = keys.map(({ key, name, namespace, scopes, requests_per_minute }): KnownKey => {
    const digest = digestOf(key);
    const keyName = name ?? `key-${digest.toString("hex", 0, 4)}`;
    return { digest, keyName, namespace, scopes, requestsPerMinute: requests_per_minute };
  });
  if (api_key !== undefined) keyring.push({ digest: digestOf(api_key), keyName: "admin", scopes: scopeSchema.options });
  return keyring;
}

/** Compares digests, and all of them, so the time taken tells nothing of any key, not even its length. */
export function findKey(keyring: KnownKey[], authorization: string | undefined): KnownKey {
  const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  if (token === undefined) {
    throw new ChainyardError("unauthorized", 'This needs a key: send the header "Authorization: Bearer YOUR_KEY".');
  }
  const digest = digestOf(token);
  let found: KnownKey | undefined;
  for (const key of keyring) if (timingSafeEqual(key.digest, digest)) found = key;
  if (found === undefined) throw new ChainyardError("unauthorized", "The bearer key is not one of this service's.");
  return found;
}
