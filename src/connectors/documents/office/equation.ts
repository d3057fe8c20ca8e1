import { grouped } from "../structure/scripts.js";
import type { XmlElement } from "./xml.js";

const script = (mark: string, text: string) => (text ? `${mark}${text.length > 1 ? `(${text})` : text}` : "");

/** An Office equation on one line, as one would type it: (a+b)/2, x^2, √(x). */
export function equationText(element: XmlElement): string {
  const part = (name: string) => element.children.filter((child) => child.name === name).map(equationText);
  const [base = "", sub = "", sup = ""] = ["e", "sub", "sup"].map((name) =>
    builtOfParts.test(element.name) ? part(name)[0] : "",
  );
  const scripts = script("_", sub) + script("^", sup);
  const property = (name: string, usual: string) => element.value(`${element.name}Pr`, name) ?? usual;
  switch (element.name) {
    case "t":
      return element.text;
    case "del":
      return "";
    case "f": {
      const [above = "", below = ""] = [...part("num"), ...part("den")].map((side) => grouped(side.trim()));
      return property("type", "bar") === "noBar" ? `${above} over ${below}` : `(${above}/${below})`;
    }
    case "sSup":
    case "sSub":
    case "sSubSup":
      return `${grouped(base)}${scripts} `;
    case "sPre":
      return ` ${scripts} ${base}`;
    case "nary":
      return `${property("chr", "∫")}${scripts} ${base}`;
    case "rad":
      return part("deg")[0] ? `(${base})^(1/${part("deg")[0]})` : `√(${base})`;
    case "d":
      return property("begChr", "(") + part("e").join(property("sepChr", "|")).trim() + property("endChr", ")");
    case "func":
      return `${part("fName").join("")} ${base}`;
    case "limLow":
    case "limUpp":
      return base + script(element.name === "limLow" ? "_" : "^", part("lim").join(""));
    case "acc":
      return grouped(base) + property("chr", "\u0302");
    case "bar":
      return `${grouped(base)}\u0305`;
    case "m":
      return `[${part("mr").join("; ")}]`;
    case "mr":
      return part("e").join(", ");
    case "eqArr":
      return part("e").join("; ");
    default:
      return element.children.map(equationText).join("").replace(/ +/g, " ").trim();
  }
}

const builtOfParts = /^(sSup|sSub|sSubSup|sPre|nary|rad|func|limLow|limUpp|acc|bar)$/;
