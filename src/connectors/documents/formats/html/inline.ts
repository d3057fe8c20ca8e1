import { tickBox } from "../../document.js";
import { subscript, superscript } from "../../structure/scripts.js";
import { attribute, type Element, findAll, rawText } from "./dom.js";
import { mathText } from "./math.js";

const unread = /^(head|script|style|template|noscript|nav|dialog|datalist|rt|rp)$/;
const unreadRoles = /^(navigation|search|dialog)$/;

/** Scripts, navigation, and what a browser would not show. */
export function isUnread(element: Element): boolean {
  const { tagName } = element;
  if (tagName === "html" || tagName === "body") return false;
  if (tagName === "script") return !attribute(element, "type")?.startsWith("math/tex");
  const isHidden = /^(|hidden|true)$/.test(attribute(element, "hidden") ?? "no");
  // Formulas are often given twice: as MathML for screen readers, and as a drawing for the eye.
  const isDrawnTwin = /\b(katex-html|mwe-math-fallback-image)/.test(attribute(element, "class") ?? "");
  if (attribute(element, "class")?.includes("mwe-math-mathml")) return false;
  return (
    unread.test(tagName) ||
    unreadRoles.test(attribute(element, "role") ?? "") ||
    isHidden ||
    isDrawnTwin ||
    /display: ?none|visibility: ?hidden/i.test(attribute(element, "style") ?? "")
  );
}

/** The text that an element shows in place of its children, if it is of such a kind. */
export function replacementText(element: Element): string | undefined {
  switch (element.tagName) {
    case "math":
      return mathText(element);
    case "script":
      return rawText(element);
    case "img": {
      const alt = attribute(element, "alt")?.trim().replace(/\s+/g, " ");
      return alt && alt.length > 2 ? ` [Picture: ${alt}] ` : (alt ?? "");
    }
    case "svg":
      return ` ${findAll(element, ({ tagName }) => tagName === "text")
        .map(rawText)
        .join(" ")} `;
    case "input":
      return ` ${inputText(element)} `;
    case "select": {
      const options = findAll(element, ({ tagName }) => tagName === "option");
      const chosen = options.filter((option) => attribute(option, "selected") !== undefined);
      return ` ${(chosen.length > 0 ? chosen : options.slice(0, 1)).map(rawText).join(", ")} `;
    }
    default:
      return undefined;
  }
}

function inputText(input: Element): string {
  const type = attribute(input, "type")?.toLowerCase() ?? "text";
  if (type === "checkbox" || type === "radio") return tickBox(attribute(input, "checked") !== undefined);
  return /^(hidden|password|submit|button|reset|image|file)$/.test(type) ? "" : (attribute(input, "value") ?? "");
}

/** How an element changes the meaning of the text inside it, if it does. */
export function markerOf(element: Element): ((text: string) => string) | undefined {
  const { tagName } = element;
  const style = attribute(element, "style") ?? "";
  const className = attribute(element, "class") ?? "";
  const isNoteMark =
    attribute(element, "role") === "doc-noteref" ||
    /(^| )(sup|superscript|footnote-?ref\w*|MsoFootnoteReference)( |$)/i.test(className);
  if (tagName === "sup" || /vertical-align: ?super/i.test(style) || isNoteMark) return superscript;
  if (tagName === "sub" || /vertical-align: ?sub/i.test(style) || /(^| )subscript( |$)/.test(className))
    return subscript;
  const isStruck = /^(s|del|strike)$/.test(tagName) || /line-through/.test(style);
  return isStruck ? (text) => (text.trim() ? `~~${text.replaceAll("~~", "")}~~` : text) : undefined;
}
