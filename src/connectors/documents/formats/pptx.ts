import { type Block, type Contents, heading, paragraph, type ReadContext } from "../document.js";
import { type DrawingContext, drawingBlocks, shapeLines } from "../office/drawing.js";
import { openPackage, type Part } from "../office/package.js";
import type { XmlElement } from "../office/xml.js";

/** Shapes whose tops are nearer than this, a quarter of an inch, stand side by side. */
const sameHeight = 228_600;

const placeholderOf = (shape: XmlElement) => shape.children[0]?.child("nvPr", "ph")?.attributes;

/** Each slide is a page: its title, its shapes from the top down, the speaker's notes and its comments. */
export function readPptx(bytes: Uint8Array, context: ReadContext): Contents {
  const main = openPackage(bytes, "ppt/presentation.xml", context.unpackedBytes);
  const slides = main.xml().child("sldIdLst")?.children ?? [];
  for (const master of main.related("slideMaster")) warnOfFixedText(master.xml().all("sp"), context);
  const blocks = slides.flatMap(({ attributes }, index) => {
    const [part, page] = [main.byId(attributes["r:id"]), index + 1];
    const slide = part?.xml();
    if (!part || !slide) context.warn("These slides are missing from the file", page);
    else if (/^(0|false)$/.test(slide.attributes.show ?? "")) context.warn("Hidden slides were not read", page);
    else
      return slideBlocks(slide, page, { ...context, part, place: `slide ${page}` }).map((block) => ({
        ...block,
        page,
      }));
    return [];
  });
  return { blocks, pages: slides.length };
}

function slideBlocks(slide: XmlElement, page: number, context: DrawingContext): Block[] {
  const layout = context.part.relatedXml("slideLayout").all("sp");
  warnOfFixedText(layout, context);
  const inherited = (shape: XmlElement) => {
    const own = placeholderOf(shape);
    return own && layout.find((other) => placeholderOf(other) && placeholderOf(other)?.idx === own.idx);
  };
  const blocksOf = (shape: XmlElement): Block[] => {
    const type = placeholderOf(shape)?.type ?? "";
    if (type === "sldNum") return [];
    if (/^(spTree|grpSp)$/.test(shape.name)) return inReadingOrder(shape.children, inherited).flatMap(blocksOf);
    const body = shape.child("txBody");
    if (!body) return drawingBlocks(shape, context);
    const lines = shapeLines(body, inherited(shape)?.child("txBody", "lstStyle"));
    return /title/i.test(type) && type !== "subTitle"
      ? [heading(1, lines.join(" ").replace(/\s+/g, " "))]
      : lines.map(paragraph);
  };
  const shapes = blocksOf(slide.child("cSld", "spTree") ?? slide);
  const blocks = [...shapes, ...notesOf(context.part), ...commentsOf(context.part)].filter(({ text }) => text);
  const title = blocks.find(({ kind }) => kind === "heading");
  // Without a heading of its own, a slide would stand under the title of the one before.
  return blocks.length === 0
    ? []
    : [title ?? heading(1, `Slide ${page}`), ...blocks.filter((block) => block !== title)];
}

/** A master's or a layout's shapes show on its slides, except for placeholders. */
function warnOfFixedText(shapes: XmlElement[], context: ReadContext): void {
  for (const shape of shapes.filter((one) => !placeholderOf(one))) {
    const text = shapeLines(shape).join(" ").trim();
    if (/\p{L}/u.test(text)) context.warn("Text on the slides' masters and layouts was not read", `"${text}"`);
  }
}

/** From the top down and from left to right. A shape just below another, and in line with it, follows that one. */
function inReadingOrder(shapes: XmlElement[], inherited: (shape: XmlElement) => XmlElement | undefined): XmlElement[] {
  const waiting = shapes
    .map((shape) => {
      const frame = shape.all("xfrm")[0] ?? inherited(shape)?.all("xfrm")[0];
      const { x, y, cx, cy } = { ...frame?.child("off")?.attributes, ...frame?.child("ext")?.attributes };
      return { shape, left: Number(x ?? 0), top: Number(y ?? 0), width: Number(cx ?? 0), height: Number(cy ?? 0) };
    })
    .sort((a, b) => Math.round(a.top / sameHeight) - Math.round(b.top / sameHeight) || a.left - b.left);
  const ordered: XmlElement[] = [];
  const isNear = (a: number, b: number) => Math.abs(a - b) < sameHeight;
  for (let [last] = waiting.splice(0, 1); last; ) {
    const { shape, left, top, width, height } = last;
    ordered.push(shape);
    const below = waiting.findIndex(
      (next) =>
        isNear(next.left, left) &&
        isNear(next.width, width) &&
        isNear(next.top, top + height) &&
        next.height > 1.5 * height,
    );
    [last] = waiting.splice(Math.max(below, 0), 1);
  }
  return ordered;
}

function notesOf(slide: Part): Block[] {
  const shapes = slide.relatedXml("notesSlide").all("sp");
  const lines = shapes.filter((shape) => placeholderOf(shape)?.type === "body").flatMap((shape) => shapeLines(shape));
  return lines.length > 0 ? [paragraph(`Notes: ${lines.join("\n")}`)] : [];
}

/** An older comment is plain text. A newer one has paragraphs, and its replies are stored before them. */
function commentsOf(slide: Part): Block[] {
  return slide
    .related("comments")
    .flatMap((part) => part.xml().all("cm"))
    .flatMap((comment) => [comment, ...comment.all("reply")])
    .flatMap((comment) => {
      const body = comment.child("txBody");
      const text = body ? shapeLines(body).join("\n") : comment.child("text")?.text;
      return text ? paragraph(`Comment: ${text}`) : [];
    });
}
