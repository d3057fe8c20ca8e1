import { grouped } from "../../structure/scripts.js";
import { attribute, childrenOf, type Element, rawText } from "./dom.js";

/** MathML on one line, as one would type it: (a+b)/2, x^2, √(x). */
export function mathText(element: Element): string {
  if (/^(annotation|annotation-xml|mphantom)$/.test(element.tagName)) return "";
  const parts = childrenOf(element).map(mathText);
  const [base, first, second] = parts.slice(0, 3).map((part) => grouped(part.trim()));
  switch (element.tagName) {
    case "mfrac":
      return `(${base}/${first})`;
    case "msup":
    case "mover":
      return `${base}^${first} `;
    case "msub":
    case "munder":
      return `${base}_${first} `;
    case "msubsup":
    case "munderover":
      return `${base}_${first}^${second} `;
    case "msqrt":
      return `√(${parts.join("").trim()})`;
    case "mroot":
      return `${base}^(1/${first}) `;
    case "mfenced":
      return (attribute(element, "open") ?? "(") + parts.join(", ") + (attribute(element, "close") ?? ")");
    case "mtable":
      return `[${parts.join("; ")}]`;
    case "mtr":
    case "mmultiscripts":
      return parts.join(", ");
    default:
      return (parts.length > 0 ? parts.join("") : rawText(element)).replace(/[\u2061-\u2064\s]+/g, " ").trim();
  }
}
