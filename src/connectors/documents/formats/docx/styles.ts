import type { XmlElement } from "../../office/xml.js";

const longestChain = 20;

/** A document's styles, each of which may be based on another. */
export class Styles {
  readonly #byId: Map<string | undefined, XmlElement>;

  constructor(styles: XmlElement) {
    this.#byId = new Map(styles.all("style").map((style) => [style.attributes.styleId ?? "", style]));
  }

  /** A style and those that it is based on, nearest first. */
  chain(id: string | undefined): XmlElement[] {
    const chain: XmlElement[] = [];
    for (
      let style = this.#byId.get(id);
      style && chain.length < longestChain;
      style = this.#byId.get(style.value("basedOn"))
    ) {
      chain.push(style);
    }
    return chain;
  }

  /** From 1 to 6 for a heading. A built-in style has its English name in every language. */
  headingLevel(paragraph: XmlElement): number | undefined {
    const id = paragraph.value("pPr", "pStyle");
    for (const source of [paragraph, ...this.chain(id)]) {
      const name = (source === paragraph ? id : source.value("name")) ?? "";
      const outline = source.value("pPr", "outlineLvl");
      const level = outline === undefined ? Number(/^heading ?(\d)$/i.exec(name)?.[1]) : Number(outline) + 1;
      if (/^title$/i.test(name)) return 1;
      if (level > 0) return level > 9 ? undefined : Math.min(level, 6);
    }
    return undefined;
  }
}
