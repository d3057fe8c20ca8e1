import { type ReadContext, tickBox } from "../../document.js";
import { equationText } from "../../office/equation.js";
import { inFont } from "../../office/symbol-fonts.js";
import type { XmlElement } from "../../office/xml.js";
import { subscript, superscript } from "../../structure/scripts.js";
import type { Styles } from "./styles.js";

export interface InlineContext extends ReadContext {
  styles: Styles;
  /** Gives the mark that stands in the text for a footnote or an endnote. */
  onNote(reference: XmlElement): string;
  /** A picture, a chart or a text box, which is read after the paragraph that holds it. */
  onDrawing(drawing: XmlElement): void;
}

const characters: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };

/** The text of a paragraph or of a part of one, with tracked changes accepted. */
export function inlineText(element: XmlElement, context: InlineContext): string {
  const inside = () => element.children.map((child) => inlineText(child, context)).join("");
  switch (element.name) {
    case "t":
      return element.text;
    case "pPr":
    case "rPr":
    case "del":
    case "moveFrom":
    case "rt":
      return "";
    case "r":
      return runText(element, inside, context.styles);
    case "sym":
      return inFont(String.fromCharCode(Number.parseInt(element.attributes.char ?? "20", 16)), element.attributes.font);
    case "oMathPara":
      return element.all("oMath").map(equationText).join("\n");
    case "oMath":
      return equationText(element);
    case "footnoteReference":
    case "endnoteReference":
      return context.onNote(element);
    case "sdt":
      return controlText(element) ?? inside();
    case "ffData":
      return formFieldText(element);
    case "drawing":
    case "pict":
    case "object":
      context.onDrawing(element);
      return "";
    default:
      return characters[element.name] ?? inside();
  }
}

function runText(run: XmlElement, inside: () => string, styles: Styles): string {
  const sources = [run, ...styles.chain(run.value("rPr", "rStyle"))];
  const setter = (name: string) => sources.find((source) => source.child("rPr", name));
  const isOn = (name: string) => setter(name)?.isOn("rPr", name);
  if (isOn("vanish")) return "";
  const written = inside();
  if (run.child("footnoteReference") ?? run.child("endnoteReference")) return written;
  const text = run.child("sym") ? written : inFont(written, setter("rFonts")?.child("rPr", "rFonts")?.attributes.ascii);
  if ((isOn("strike") || isOn("dstrike")) && text.trim()) return `~~${text}~~`;

  const position = setter("vertAlign")?.value("rPr", "vertAlign");
  // Text is also raised by hand, in half points.
  const rise = /^\s*[-−+]?\w{1,3}\s*$/.test(text) ? Number(run.value("rPr", "position") ?? 0) : 0;
  if (position === "superscript" || rise >= 5) return superscript(text);
  return position === "subscript" || rise <= -4 ? subscript(text) : text;
}

/** What a content control shows in place of its content: a tick box, or nothing while it is not filled in. */
export function controlText(control: XmlElement): string | undefined {
  const box = control.child("sdtPr", "checkbox");
  if (box) return tickBox(box.isOn("checked"));
  return control.isOn("sdtPr", "showingPlcHdr")
    ? `[${control
        .all("t")
        .map(({ text }) => text)
        .join("")}]`
    : undefined;
}

/** The older kind of tick box and list keeps its state beside the text. */
function formFieldText(field: XmlElement): string {
  const [box, list] = [field.child("checkBox"), field.child("ddList")];
  if (box) return tickBox(box.isOn(box.child("checked") ? "checked" : "default"));
  return list?.all("listEntry")[Number(list.value("result") ?? list.value("default") ?? 0)]?.attributes.val ?? "";
}
