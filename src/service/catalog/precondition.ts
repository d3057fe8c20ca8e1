import { ChainyardError } from "../../base/errors.js";

/** The headers `If-Match` and `If-None-Match`. Each lists versions or digests, or is `*` for any version. */
export interface Precondition {
  ifMatch?: string;
  ifNoneMatch?: string;
}

/** `last` is the highest version so far, which has no digest if the chain is deleted. */
export function requirePrecondition(
  name: string,
  last: { version: number; digest: string | null } | undefined,
  { ifMatch, ifNoneMatch }: Precondition,
): void {
  const tags = last?.digest ? ["*", String(last.version), last.digest] : [];
  // A proxy that compresses replies makes their tags weak.
  const namesLatest = (header: string) =>
    header.split(",").some((tag) => tags.includes(tag.trim().replace(/^(?:W\/)?"(.*)"$/, "$1")));
  const refuse = (why: string) => new ChainyardError("precondition_failed", `${why} Nothing was stored.`);
  const latest = `The chain "${name}" is at version ${last?.version}`;
  if (ifMatch !== undefined && tags.length === 0) throw refuse(`There is no chain "${name}" for If-Match to match.`);
  if (ifMatch !== undefined && !namesLatest(ifMatch))
    throw refuse(`${latest}, which is not the one that If-Match names. Read it, and make your change to that.`);
  if (ifNoneMatch !== undefined && namesLatest(ifNoneMatch)) throw refuse(`${latest}, which If-None-Match rules out.`);
}
