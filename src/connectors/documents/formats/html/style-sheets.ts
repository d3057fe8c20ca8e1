import type { ReadContext } from "../../document.js";
import { attribute, childrenOf, type Element, findAll, rawText } from "./dom.js";

const meaningful = /vertical-align: ?(super|sub)|line-through|list-style(-type)?: ?(lower|upper)-\w+/gi;

/**
 * Word processors export superscripts and list styles as classes. Such rules of the page's own style sheets are copied
 * to the `style` of their elements, where the reader looks.
 */
export function inlineClassStyles(root: Element, context: ReadContext): void {
  const css = findAll(root, ({ tagName }) => tagName === "style")
    .map(rawText)
    .join("\n");
  const rules = new Map<string, string>();
  for (const rule of css.split("}")) {
    const [body = "", selectors = ""] = rule.split("{").reverse();
    if (/content: ?[^;]{0,40}counters?\(/.test(body))
      context.warn("Numbers that the page's style sheet adds were not read");
    const declarations = body.match(meaningful)?.slice(0, 3).join(";");
    if (declarations) for (const selector of selectors.split(",")) rules.set(selector.trim(), declarations);
  }
  const visit = (element: Element) => {
    const classes = attribute(element, "class")?.split(/\s+/) ?? [];
    const selectors = [element.tagName, ...classes.flatMap((name) => [`.${name}`, `${element.tagName}.${name}`])];
    const added = selectors.flatMap((selector) => rules.get(selector) ?? []);
    if (added.length > 0)
      element.attrs.unshift({ name: "style", value: [attribute(element, "style"), ...added].join(";") });
    for (const child of childrenOf(element)) visit(child);
  };
  if (rules.size > 0) visit(root);
}
