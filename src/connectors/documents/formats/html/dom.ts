import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import { unreadable } from "../../document.js";

export type Node = DefaultTreeAdapterTypes.ChildNode;
export type Element = DefaultTreeAdapterTypes.Element;

const deepest = 5000;
/** XHTML may close these in their start tag, after which a browser's parser would take the rest of the page for their content. */
const selfClosed = /<(script|title|textarea|iframe|style|select|noscript)(\s[^<>]*)?\/>/gi;

/** The page's root, as a browser builds it from any stray or missing tags. */
export function parseHtml(html: string): Element | undefined {
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > deepest) throw unreadable(`The HTML is nested more than ${deepest} elements deep.`);
    },
    onItemPop: () => void depth--,
  };
  return parse(html.replace(selfClosed, "<$1$2></$1>"), { treeAdapter }).childNodes.find(isElement);
}

export const isElement = (node: Node): node is Element => "tagName" in node;
export const childrenOf = (element: Element): Element[] => element.childNodes.filter(isElement);
export const attribute = (element: Element, name: string) => element.attrs.find((one) => one.name === name)?.value;

/** The descendants that pass a test, without those inside one another. */
export function findAll(element: Element, isWanted: (element: Element) => boolean): Element[] {
  return childrenOf(element).flatMap((child) => (isWanted(child) ? child : findAll(child, isWanted)));
}

export function rawText(node: Node): string {
  return isElement(node) ? node.childNodes.map(rawText).join("") : "value" in node ? node.value : "";
}
