import { type LookupAddress, type LookupOptions, lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import type { ChainyardError } from "../../base/errors.js";
import { isPublicAddress } from "./addresses.js";
import { refusal } from "./request.js";

type Resolve = (
  hostname: string,
  options: LookupOptions & { all: true },
  done: (error: NodeJS.ErrnoException | null, answers: LookupAddress[]) => void,
) => void;

export function notPublic(host: string): ChainyardError {
  return refusal(`${host} is not a public address. The operator can allow it in CHAINYARD_ALLOW_HOSTS.`);
}

/** A socket connects to the very answers that were checked, so a name cannot change its address in between. */
export function publicLookup(resolve: Resolve = lookup): LookupFunction {
  return (hostname, options, done) =>
    resolve(hostname, { ...options, all: true }, (error, answers) => {
      if (error) return done(error, []);
      const [first] = answers;
      if (!first || !answers.every(({ address }) => isPublicAddress(address))) return done(notPublic(hostname), []);
      return options.all ? done(null, answers) : done(null, first.address, first.family);
    });
}
