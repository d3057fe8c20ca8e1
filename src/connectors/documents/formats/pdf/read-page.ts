import type { ReadContext } from "../../document.js";
import { commonest } from "../../structure/commonest.js";
import { type Annotation, fieldWords, notesOf } from "./annotations.js";
import { Drawing, type Matrix } from "./drawing.js";
import { type Font, fontOf, type LoadedFont, type Word } from "./glyphs.js";
import type { Pdf } from "./open-pdf.js";
import { groupsOf, type PageText, type Rule, type Rules, type Span } from "./page.js";
import { markScripts, rowsOf, spansOf, textOf } from "./rows.js";
import { withRuledTables } from "./ruled-tables.js";

type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

const withoutAnnotations = 0;
/** In square points. A smaller picture is an icon or a logo. */
const leastPicture = 100 * 100;
const mathFont = /CMEX|Math(Ext|ematicalPi)|Cambria.?Math|MT.?Extra|MTEX|STIX.*(Size|Math)|[tp]xex|ModernMath/i;

/** A page's text as spans, with its ruled tables and its form fields in their places. */
export async function readPage(
  page: PdfPage,
  operationNames: Map<number, string>,
  context: ReadContext,
): Promise<PageText> {
  const viewport = page.getViewport({ scale: 1 });
  // A transform has six numbers.
  const matrix = viewport.transform as Matrix;
  const annotations: Annotation[] = await page.getAnnotations();
  const warn = (message: string) => context.warn(message, page.pageNumber);
  const { drawing, fonts } = await drawPage(page, matrix, operationNames, warn);

  const { words: drawn, undecoded } = drawing.text;
  context.count(drawn.reduce((sum, { text }) => sum + text.length, 0));
  if (undecoded.size > 0) warn("Text in a font that does not name its characters was not read, on these pages");
  if (drawing.largestPicture > leastPicture && drawn.length > 0) warn("Pictures were not read, on these pages");
  if ([...fonts.values()].some(({ name }) => mathFont.test(name)))
    warn("Equations may have lost their layout, on these pages");

  const words = drawn.filter(({ font, text }) => text && !undecoded.has(font));
  const angle = words.some((word) => word.angle !== 0)
    ? commonest(
        words.map((word) => word.angle),
        words.map(({ text }) => text.length),
      )
    : 0;
  const isOnPaper = ({ left, right, baseline, size }: Span) =>
    angle !== 0 || (right > 0 && left < viewport.width && baseline > 0 && baseline - size < viewport.height);
  const upright: Span[] = words.filter((word) => word.angle === angle && isOnPaper(word));
  markScripts(upright);
  const turned = turnedSpans(
    words.filter((word) => word.angle !== angle),
    angle,
  );
  const fields = fieldWords(annotations, upright, matrix);
  // A form draws the frames of its own tick boxes.
  const all = [
    ...(fields.length > 0 || angle !== 0 ? upright : drawing.shapes.withTickBoxes(upright)),
    ...turned,
    ...fields,
  ];
  const free = withRuledTables(all, turnedRules(drawing.shapes.rules, angle));
  // Turned text outside a table, such as a watermark or a note in the margin, is no part of the lines that it crosses.
  const aside = new Set(turned);
  const asides = free.filter((span) => aside.has(span)).map((span) => textOf([span]));
  const spans = [
    ...spansOf(free.filter((span) => !span.table && !aside.has(span))),
    ...free.filter(({ table }) => table),
  ];
  return { spans, height: viewport.height, asides: [...asides, ...notesOf(annotations)] };
}

async function drawPage(
  page: PdfPage,
  matrix: Matrix,
  operationNames: Map<number, string>,
  warn: (message: string) => void,
) {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: withoutAnnotations });
  const fonts = new Map<string, Font>();
  const drawing = new Drawing(matrix, fonts);
  let isInText = false;
  for (let index = 0; index < fnArray.length; index++) {
    const name = operationNames.get(fnArray[index] ?? 0);
    const args: unknown[] = argsArray[index] ?? [];
    if (name === "beginText" || name === "endText") isInText = name === "beginText";
    if (name === "dependency" && !fonts.has(String(args[0])) && /_f\d+$|font_error/.test(String(args[0]))) {
      // PDF.js gives a message in place of a font that it could not load.
      const font = await new Promise<LoadedFont | string>((resolve) => page.commonObjs.get(String(args[0]), resolve));
      if (typeof font === "string") warn("Text in a damaged font was not read, on these pages");
      fonts.set(String(args[0]), fontOf(typeof font === "string" ? {} : font));
    }
    if (name === "constructPath") drawing.paint(operationNames.get(Number(args[0])) ?? "", args);
    else drawing.follow(name, args);
  }
  page.cleanup();
  // PDF.js passes over a fault by ending the page there.
  if (isInText) warn("These pages are damaged, and were read only in part");
  return { drawing, fonts };
}

/** Lines that run another way than the page's, each as a narrow span at its middle. */
function turnedSpans(words: Word[], pageAngle: number): Span[] {
  const byAngle = groupsOf(
    words.toSorted((a, b) => a.angle - b.angle),
    (before, word) => word.angle !== before.angle,
  );
  return byAngle.flatMap((group) => {
    const radians = ((group[0].angle - pageAngle) * Math.PI) / 180;
    markScripts(group);
    return rowsOf(spansOf(group))
      .flat()
      .map((span) => {
        const [along, down] = [(span.left + span.right) / 2, span.baseline - span.size * 0.3];
        const x = along * Math.cos(radians) - down * Math.sin(radians);
        return { ...span, left: x - 1, right: x + 1, baseline: along * Math.sin(radians) + down * Math.cos(radians) };
      });
  });
}

/** The rules as they stand once the page is turned to be read. */
function turnedRules({ across, down }: Rules, angle: number): Rules {
  if (angle < 90) return { across, down };
  const flipped = ({ at, from, to }: Rule) => ({ at, from: -to, to: -from });
  return turnedRules(
    { across: down.map((rule) => ({ ...rule, at: -rule.at })), down: across.map(flipped) },
    angle - 90,
  );
}
