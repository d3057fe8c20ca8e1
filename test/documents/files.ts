import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";

/** A PDF with a content stream for each page. */
export function pdfOfStreams(streams: Uint8Array[], trailer = "", { fonts = "", annotations = "" } = {}) {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${streams.length}/Kids[${streams.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...streams.flatMap((stream, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>${fonts}>>>>/Annots[${annotations}]/Contents ${5 + 2 * index} 0 R>>`,
      `<</Length ${stream.length}/Filter/FlateDecode>>stream\n${Buffer.from(stream).toString("latin1")}\nendstream`,
    ]),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF`;
  return Buffer.from(body + table + end, "latin1");
}

/** Each page is its lines. One that starts with "# " is set large, and an empty one is a gap. */
export function pdf(pages: string[][], trailer = "") {
  const draw = (line: string, index: number) =>
    `BT /F ${line.startsWith("# ") ? 20 : 11} Tf 72 ${720 - 15 * index} Td (${line.replace("# ", "")}) Tj ET`;
  return pdfOfStreams(
    pages.map((lines) => deflateSync(lines.map(draw).join("\n"))),
    trailer,
  );
}

/** Text at a place, measured from the page's top. */
export const at = (x: number, y: number, text: string, size = 10, font = "F") =>
  `BT /${font} ${size} Tf ${x} ${792 - y} Td (${text}) Tj ET`;

/** Rows of cells, 14 points apart, whose columns start at `xs`. */
export const grid = (xs: number[], rows: string[], top = 100, step = 14) =>
  rows.flatMap((row, index) => row.split("|").map((cell, column) => at(xs[column], top + step * index, cell)));

export const rule = (x1: number, y1: number, x2: number, y2: number) => `${x1} ${792 - y1} m ${x2} ${792 - y2} l S`;

/** Each page is its drawing operations. */
export const drawnPdf = (pages: string[][], resources?) =>
  pdfOfStreams(
    pages.map((page) => deflateSync(page.join("\n"))),
    "",
    resources,
  );

export const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

export const paragraph = (text: string, style?: string) =>
  `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ""}${run(text)}</w:p>`;

/** A cell is its text, or its text and its properties. */
export function table(rows: (string | string[])[][]) {
  const cell = ([text, properties = ""]: string[]) => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(text)}</w:tc>`;
  return `<w:tbl>${rows.map((row) => `<w:tr>${row.map((one) => cell([one].flat())).join("")}</w:tr>`).join("")}</w:tbl>`;
}

/** An Office file whose main part refers to each of the others. A part's name, less any number, is its type and its id. */
function office(main: string, xml: string, parts: Record<string, string>) {
  const [folder, file] = main.split("/");
  const links = Object.keys(parts).map(
    (name) => `<Relationship Id="${name}" Type="http://x/${name.replace(/\d+$/, "")}" Target="${name}.xml"/>`,
  );
  const files = {
    [`${folder}/_rels/${file}.rels`]: `<Relationships>${links.join("")}</Relationships>`,
    ...Object.fromEntries(Object.entries(parts).map(([name, part]) => [`${folder}/${name}.xml`, part])),
    [main]: xml,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));
}

export const docx = (body: string, parts = {}) =>
  office("word/document.xml", `<w:document><w:body>${body}</w:body></w:document>`, parts);

/** A row of a sheet. A cell is text, a number, nothing, or its own XML. */
export function sheetRow(number: number, cells: (string | number | undefined)[]) {
  const cell = (value, column: number) => {
    const start = `<c r="${String.fromCharCode(65 + column)}${number}"`;
    if (typeof value === "number") return `${start}><v>${value}</v></c>`;
    if (value === undefined) return "";
    return value.startsWith("<c") ? value.replace("<c", start) : `${start} t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  return `<row r="${number}">${cells.map(cell).join("")}</row>`;
}

/** Each sheet is its XML, by name. One whose name starts with "_" is hidden. */
export function xlsx(sheets: Record<string, string>, parts = {}) {
  const list = Object.keys(sheets).map(
    (name, index) => `<sheet name="${name}" r:id="worksheet${index}"${name[0] === "_" ? ' state="hidden"' : ""}/>`,
  );
  const own = Object.values(sheets).map((sheet, index) => [`worksheet${index}`, `<worksheet>${sheet}</worksheet>`]);
  return office("xl/workbook.xml", `<workbook><sheets>${list.join("")}</sheets></workbook>`, {
    ...Object.fromEntries(own),
    ...parts,
  });
}

/** Each slide is the XML of its shapes. */
export function pptx(slides: string[], more = {}) {
  const list = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="slide${index}"/>`);
  const parts = slides.map((shapes, index) => [
    `slide${index}`,
    `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`,
  ]);
  return office("ppt/presentation.xml", `<p:presentation><p:sldIdLst>${list.join("")}</p:sldIdLst></p:presentation>`, {
    ...Object.fromEntries(parts),
    ...more,
  });
}
