import { Parser } from "htmlparser2";
import { unreadable } from "../document.js";

const deepest = 500;

/** Names have no prefix, since each program picks its own. A relationship's id keeps one, as `r:id`. */
export class XmlElement {
  readonly children: XmlElement[] = [];
  /** The text directly inside it. */
  text = "";

  constructor(
    readonly name: string,
    readonly attributes: Record<string, string> = {},
  ) {}

  /** The element at the end of a path of children. */
  child(...[name, ...rest]: string[]): XmlElement | undefined {
    const found = this.children.find((child) => child.name === name);
    return rest.length > 0 ? found?.child(...rest) : found;
  }

  /** The `val` attribute at the end of a path, which is how Office writes most properties. */
  value(...path: string[]): string | undefined {
    return this.child(...path)?.attributes.val;
  }

  /** Whether a switch such as `<b/>` is there, and not turned off. */
  isOn(...path: string[]): boolean {
    return this.child(...path) !== undefined && !/^(0|false|off)$/.test(this.value(...path) ?? "");
  }

  /** The descendants of a name, without those inside one another. */
  all(name: string): XmlElement[] {
    return this.children.flatMap((child) => (child.name === name ? child : child.all(name)));
  }
}

/** `take` sees each element as it closes. One that it takes is not kept, so a large part needs little memory. */
export function parseXml(xml: string, take?: (element: XmlElement) => boolean): XmlElement {
  const top = new XmlElement("");
  const open = [top];
  const handler = {
    onopentag(name: string, written: Record<string, string>) {
      if (open.length > deepest) throw unreadable(`The file's XML is nested more than ${deepest} elements deep.`);
      const attributes: Record<string, string> = {};
      for (const [key, value] of Object.entries(written)) {
        attributes[key.endsWith(":id") && key !== "w:id" ? "r:id" : localName(key)] = value;
      }
      open.push(new XmlElement(localName(name), attributes));
    },
    ontext(text: string) {
      (open.at(-1) ?? top).text += text;
    },
    onclosetag() {
      const element = open.pop();
      if (!element || take?.(element)) return;
      // The same content is often given twice, for newer and for older programs.
      const kept = element.name === "AlternateContent" ? (element.children[0]?.children ?? []) : [element];
      for (const child of kept) open.at(-1)?.children.push(child);
    },
  };
  const parser = new Parser(handler, { xmlMode: true });
  parser.write(xml);
  if (open.length > 1) throw new Error("its XML is cut short");
  parser.end();
  return top.children[0] ?? top;
}

const localName = (name: string) => name.slice(name.indexOf(":") + 1);
