import type { Run } from "../../schemas/run.js";
import { linkTo } from "./address.js";
import { type Child, element } from "./dom.js";
import { shortId } from "./format.js";
import { readable, valuesOf } from "./values.js";

/** Any value in a table's cell: an object by its names, and a long text in a box that scrolls. */
export function valueCell(value: unknown): Child {
  if (value === undefined) return undefined;
  const entries = Object.entries(valuesOf(value));
  const named = entries.map(([name, each]) => element("p", {}, element("small", {}, name), " ", readable(each)));
  return element("div", { class: "value" }, entries.length > 0 ? named : readable(value));
}

export function idLink(section: string, id: string): HTMLElement {
  return element("a", { href: linkTo(section, id) }, element("code", {}, shortId(id)));
}

export function namedLink(section: string, name: string, ...beside: Child[]): HTMLElement {
  return element("a", { class: "named", href: linkTo(section, name) }, name, beside);
}

export function refOf(chain: Run["chain"]): string | undefined {
  return chain && `${chain.name}@${chain.version}`;
}

export function chainLink(chain: Run["chain"]): Child {
  const ref = refOf(chain);
  return ref === undefined ? "Inline spec" : element("a", { href: linkTo("chains", ref) }, ref);
}
