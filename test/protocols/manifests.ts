import { readFileSync } from "node:fs";

export const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}.yaml`, import.meta.url), "utf8");

export const object = (kind: string, name: string, spec = {}) => ({ kind, metadata: { name }, spec });

/** An Application whose nodes, each `[kind, name]`, all lead to the last. */
export function application(name: string, ...parts: string[][]) {
  const nodes = parts.map(([kind, name], index) => ({
    name: `node-${index}`,
    ref: { kind, name },
    nextNodeName: index === parts.length - 1 ? [] : [`node-${parts.length - 1}`],
  }));
  return object("Application", name, { nodes });
}
