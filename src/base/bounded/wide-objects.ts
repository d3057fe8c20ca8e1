// V8 sorts the keys of a large object each time that they are listed, in one piece, which for a few MiB of keys is too long.

const fewestWorthKeeping = 10_000;
const listed = new WeakMap<object, string[]>();

/** For whoever has built an object, and so knows its keys in their order. It must not gain or lose one afterwards. */
export function noteKeys(object: object, keys: string[]): void {
  if (keys.length >= fewestWorthKeeping) listed.set(object, keys);
}

export function keysOf(object: object): readonly string[] {
  return listed.get(object) ?? Object.keys(object);
}
