import { readFileSync } from "node:fs";
import { load } from "js-yaml";

export const examplesFolder = new URL("../../examples/", import.meta.url);

/** An example's spec, and the request that its `# Try:` comment suggests. `swap` replaces a public origin in it. */
export function exampleOf(name, swap = {}) {
  const source = readFileSync(new URL(`${name}.yaml`, examplesFolder), "utf8");
  const text = Object.entries(swap).reduce((sofar, [from, to]) => sofar.replaceAll(from, to), source);
  return { spec: load(text), inputs: JSON.parse(/^# Try: (.*)$/m.exec(text)?.[1] ?? "{}").inputs };
}
