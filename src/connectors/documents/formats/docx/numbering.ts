import { inFont } from "../../office/symbol-fonts.js";
import type { XmlElement } from "../../office/xml.js";
import { listNumber } from "../../structure/list-numbers.js";
import type { Styles } from "./styles.js";

const deepestLevel = 8;
const htmlStyles: Record<string, string> = { lowerLetter: "a", upperLetter: "A", lowerRoman: "i", upperRoman: "I" };
const alphabets: Record<string, string> = {
  decimalEnclosedCircle: "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
  decimalEnclosedCircleChinese: "①②③④⑤⑥⑦⑧⑨⑩",
  ideographTraditional: "甲乙丙丁戊己庚辛壬癸",
  russianLower: "абвгдежзиклмнопрстуфхцчшщыэюя",
  russianUpper: "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
  ganada: "가나다라마바사아자차카타파하",
};

/** Counts a document's numbered paragraphs as Word does, since the file holds only the rules. */
export class Numbering {
  readonly #lists: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  /** Lists that share a definition go on counting from each other, unless one says where to start. */
  readonly #counters = new Map<XmlElement, (number | undefined)[]>();
  readonly #restarted = new Set<XmlElement>();

  constructor(
    numbering: XmlElement,
    private readonly styles: Styles,
  ) {
    this.#lists = new Map(numbering.all("num").map((list) => [list.attributes.numId, list]));
    this.#definitions = new Map(numbering.all("abstractNum").map((one) => [one.attributes.abstractNumId, one]));
  }

  /** The paragraph's bullet or number with a space after it, or "". Call it once for each paragraph, in order. */
  next(paragraph: XmlElement): string {
    const style = paragraph.value("pPr", "pStyle");
    const sources = [paragraph, ...this.styles.chain(style)];
    const property = (name: string) => sources.map((source) => source.value("pPr", "numPr", name)).find(Boolean);
    const list = this.#lists.get(property("numId"));
    const definition = this.#definitionOf(list);
    if (!list || !definition) return "";

    const ofStyle = definition.all("lvl").find((level) => style && level.value("pStyle") === style)?.attributes.ilvl;
    const depth = Math.min(Number(property("ilvl") ?? ofStyle) || 0, deepestLevel);
    const at = (parent: XmlElement, name: string, index: number) =>
      parent.children.find((child) => child.name === name && child.attributes.ilvl === String(index));
    const levelAt = (index: number) => at(list, "lvlOverride", index)?.child("lvl") ?? at(definition, "lvl", index);
    const startAt = (index: number) =>
      Number(at(list, "lvlOverride", index)?.value("startOverride") ?? levelAt(index)?.value("start") ?? 0);

    const counters = this.#counters.get(definition) ?? [];
    this.#counters.set(definition, counters);
    const override = at(list, "lvlOverride", depth);
    if (override?.child("startOverride") && !this.#restarted.has(override)) {
      this.#restarted.add(override);
      counters[depth] = undefined;
    }
    for (let index = 0; index <= deepestLevel; index++) {
      if (index < depth) counters[index] ??= startAt(index);
      else if (index === depth) counters[index] = (counters[index] ?? startAt(index) - 1) + 1;
      else if (depth < Number(levelAt(index)?.value("lvlRestart") ?? index)) counters[index] = undefined;
    }

    const level = levelAt(depth);
    const pattern = level?.value("lvlText") ?? "";
    if (level?.value("numFmt") === "bullet") {
      return `${/[☐☑☒✓✗]/.exec(inFont(pattern, level.child("rPr", "rFonts")?.attributes.ascii))?.[0] ?? "-"} `;
    }
    const label = pattern.replace(/%(\d)/g, (_, digit) =>
      numberIn(
        counters[digit - 1] ?? startAt(digit - 1),
        level?.isOn("isLgl") ? "decimal" : levelAt(digit - 1)?.value("numFmt"),
      ),
    );
    return label.trim() && `${label.trim()} `;
  }

  #definitionOf(list: XmlElement | undefined): XmlElement | undefined {
    const own = list && this.#definitions.get(list.value("abstractNumId"));
    const linked = this.styles.chain(own?.value("numStyleLink"))[0]?.value("pPr", "numPr", "numId");
    return linked ? this.#definitions.get(this.#lists.get(linked)?.value("abstractNumId")) : own;
  }
}

/** A number in one of Word's formats. One that is not known here gives the same number in digits. */
function numberIn(number: number, format = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(number).padStart(2, "0");
  if (/^(chinese|japanese|taiwanese)Counting/.test(format) && number > 0 && number < 100) {
    const digit = (value: number) => " 一二三四五六七八九".charAt(value).trim();
    return (number >= 20 ? digit(Math.floor(number / 10)) : "") + (number >= 10 ? "十" : "") + digit(number % 10);
  }
  const style = htmlStyles[format] ?? "1";
  // After z Word goes on with aa, bb and cc.
  if (/a/i.test(style) && number > 26 && number < 780)
    return listNumber(((number - 1) % 26) + 1, style).repeat(Math.ceil(number / 26));
  return alphabets[format]?.[number - 1] ?? listNumber(number, style);
}
