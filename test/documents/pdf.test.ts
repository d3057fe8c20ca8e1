import { describe, expect, it } from "vitest";
import { at, drawnPdf, grid, pdf, rule } from "./files.js";
import { lines, read } from "./read.js";

const page = (...operations) => lines(drawnPdf([operations.flat()]));

describe("raised and lowered text", () => {
  it.each([
    ["a power", "(The limit is 10) Tj /F 7 Tf 4 Ts (5) Tj /F 10 Tf 0 Ts ( cells.) Tj", "The limit is 10^5 cells."],
    ["a power in the same size", "(It is 10) Tj 4 Ts (-3) Tj 0 Ts ( grams.) Tj", "It is 10^(-3) grams."],
    ["an index", "(Pure H) Tj /F 7 Tf -5 Ts (2) Tj /F 10 Tf 0 Ts (O only.) Tj", "Pure H₂O only."],
    ["a mark before a number", "/F 7 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts (250 is the fee.) Tj", "^(1)250 is the fee."],
    ["an ordinal", "(On the 21) Tj /F 7 Tf 4 Ts (st) Tj /F 10 Tf 0 Ts ( day.) Tj", "On the 21st day."],
  ])("keeps %s apart from its number", async (_, operations, text) => {
    expect(await page(`BT /F 10 Tf 72 600 Td ${operations} ET`)).toEqual([text]);
  });

  it("finds a footnote mark that is drawn after the rest of the page", async () => {
    expect(await page(at(72, 200, "250"), at(72, 240, "Other text."), at(88.7, 196, "1", 7))).toEqual([
      "250^1",
      "Other text.",
    ]);
  });
});

describe("reading order", () => {
  const columns = [
    ["Guests sign the book at the", "desk and then wear a badge", "for the whole of their stay."],
    ["Vans wait outside the gate", "until the guard has seen all", "the papers for their load."],
    ["Dogs must stay on a lead in", "the yard and may not come", "into any of the buildings."],
  ];

  it.each([
    [2, "row"],
    [3, "row"],
    [2, "column"],
    [3, "column"],
  ])("reads %i columns drawn by %s one after another, between a title and a table", async (count, by) => {
    const used = columns.slice(0, count);
    const drawn = used.flatMap((column, x) => column.map((text, y) => [y, at(72 + 160 * x, 130 + 12 * y, text)]));
    if (by === "row") drawn.sort(([a], [b]) => a - b);
    const table = grid([72, 232, 400], ["Gate|Opens|Closes", "East|6|18"], 200);
    expect(
      await page(
        at(72, 100, "Site rules", 18),
        drawn.map(([, text]) => text),
        table,
      ),
    ).toEqual(["# Site rules", ...used.map((column) => column.join(" ")), "Gate: East | Opens: 6 | Closes: 18"]);
  });

  it.each([
    ["re-", "turned", "returned"],
    ["infor-", "mation", "information"],
    ["Kundi-", "gung", "Kundigung"],
    ["well-", "known", "well-known"],
    ["third-", "party", "third-party"],
    ["self-", "service", "self-service"],
    ["state-of-the-", "art", "state-of-the-art"],
    ["KTR-", "6042", "KTR-6042"],
    ["30-", "day", "30-day"],
    ["pre-", "and post-war", "pre- and post-war"],
  ])("joins %s and %s as %s", async (start, end, whole) => {
    expect(await lines(pdf([[`It is ${start}`, `${end} here.`]]))).toEqual([`It is ${whole} here.`]);
  });

  it("keeps running heads and page numbers out of a sentence that goes on overleaf, and a head once", async () => {
    const texts = ["Each year the number of paid days off is", "twenty in all. Ask first.", "Parking is free."];
    const pages = texts.map((text, index) => [
      at(72, 40, "Staff guide"),
      at(72, 300, text),
      at(280, 760, `Page ${index + 1} of 3`),
    ]);
    expect((await read(drawnPdf(pages), undefined, "blocks")).blocks.map(({ page, text }) => [page, text])).toEqual([
      [1, "Each year the number of paid days off is twenty in all."],
      [1, "Staff guide"],
      [2, "Ask first."],
      [3, "Parking is free."],
    ]);
  });

  it("keeps lines at the foot of pages that differ in more than the page's number", async () => {
    const pages = [120, 75].map((total) => [at(72, 300, "Invoice."), at(72, 740, `Total ${total}`)]);
    expect(await lines(drawnPdf(pages))).toEqual(["Invoice.", "Total 120", "Invoice.", "Total 75"]);
  });

  it.each(["03/2024", "-250", "1/3"])("does not take %s, alone in a margin, for a page's number", async (text) => {
    const pages = [[at(72, 300, "One.")], [at(72, 300, "Two."), at(400, 760, text)]];
    expect(await lines(drawnPdf(pages))).toEqual(["One.", "Two.", text]);
  });

  it("keeps a year that heads every page once, and the numbers of invoices that follow one another", async () => {
    const pages = (head) =>
      drawnPdf(["One.", "Two."].map((text, index) => [at(72, 40, head(index)), at(72, 300, text)]));
    expect(await lines(pages(() => "2024"))).toEqual(["One.", "2024", "Two."]);
    expect(await lines(pages((n) => `Invoice ${1001 + n}`))).toEqual(["One.", "Invoice 1001", "Two.", "Invoice 1002"]);
    expect(await lines(pages((n) => `Guide, page ${1001 + n}`))).toEqual(["One.", "Guide, page 1001", "Two."]);
    expect(await lines(pages((n) => `- ${1001 + n} -`))).toEqual(["One.", "Two."]);
  });

  it("reads type whose size is negative, under a matrix that turns it upright again", async () => {
    expect(await page("BT /F -10 Tf -1 0 0 -1 72 600 Tm (The fee is ten.) Tj ET")).toEqual(["The fee is ten."]);
  });

  it("reads a page that is turned, and keeps a watermark out of the lines", async () => {
    expect(await page("0 1 -1 0 700 0 cm", at(72, 300, "Turned on its side."))).toEqual(["Turned on its side."]);
    const watermark = "BT /F 30 Tf .7 .7 -.7 .7 80 470 Tm (DRAFT) Tj ET";
    expect(await page(at(72, 300, "The fee is ten euros."), watermark)).toEqual(["The fee is ten euros.", "DRAFT"]);
  });

  it("reads right-to-left text in its order, with its numbers and ligatures", async () => {
    const names = "/uni0633/uniFEFC/uni0645/uni0629";
    const fonts = `/A<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/Widths[${"500 ".repeat(40)}]/Encoding<</Differences[65${names}]>>>>`;
    expect(await lines(drawnPdf([[at(72, 300, "25 DCBA", 10, "A")]], { fonts }))).toEqual(["سلامة 25"]);
  });
});

describe("what is not plain text", () => {
  it("reads Chinese and Japanese in fonts with predefined character maps", async () => {
    const font = (name, map, ordering) =>
      `/${name}<</Type/Font/Subtype/Type0/BaseFont/${name}/Encoding/${map}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/${name}` +
      `/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>/FontDescriptor<</FontName/${name}/Flags 6>>>>]>>`;
    const fonts = font("C", "UniGB-UCS2-H", "GB1") + font("J", "90ms-RKSJ-H", "Japan1");
    const drawn = ["BT /C 10 Tf 72 600 Td <90008d27> Tj ET", "BT /J 10 Tf 72 500 Td <93fa967b> Tj ET"];
    expect(await lines(drawnPdf([drawn], { fonts }))).toEqual(["退货", "日本"]);
  });

  it("puts a form's values and ticks beside their labels, and reads notes", async () => {
    const widget = (rect, rest) => `<</Subtype/Widget/Rect[${rect}]${rest}>>`;
    const box = (y, state) =>
      widget(`72 ${y} 82 ${y + 10}`, `/FT/Btn/T(b${y})/V/${state}/AS/${state}/AP<</N<</Yes 5 0 R/Off 5 0 R>>>>`);
    const annotations = [
      widget("140 588 300 604", "/FT/Tx/T(policy)/V(ZK40417)"),
      box(550, "Yes"),
      box(510, "Off"),
      widget("72 300 300 316", "/FT/Tx/T(agent)/V(Ann)"),
      "<</Subtype/FreeText/Rect[0 0 9 9]/Contents(Paid)>>",
    ].join("");
    const labels = [at(72, 200, "Policy number:"), at(88, 240, "Fire"), at(88, 280, "Flood")];
    expect(await lines(drawnPdf([labels], { annotations }))).toEqual([
      "Policy number: ZK40417",
      "☒ Fire",
      "☐ Flood",
      "agent: Ann",
      "Note: Paid",
    ]);
  });

  it("tells a drawn box with a cross from an empty one", async () => {
    const boxes = ["72 590 10 10 re S", rule(72, 202, 82, 192), "72 550 10 10 re S"];
    expect(await page(boxes, at(88, 200, "Fire"), at(88, 240, "Flood"))).toEqual(["☒ Fire", "☐ Flood"]);
  });

  it("names the pages with pictures", async () => {
    const picture = "q 300 0 0 200 72 300 cm BI /W 2 /H 1 /BPC 8 /CS /G ID ab EI Q";
    const { warnings } = await read(drawnPdf([[at(72, 200, "Plain.")], [at(72, 200, "Figure 1."), picture]]));
    expect(warnings).toEqual(["Pictures were not read, on these pages: 2."]);
  });
});
