import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";

/** A PDF with a content stream for each page. */
export function pdfOfStreams(streams: Uint8Array[], trailer = "") {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${streams.length}/Kids[${streams.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...streams.flatMap((stream, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`,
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

export const paragraph = (text: string, style?: string) =>
  `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ""}<w:r><w:t>${text}</w:t></w:r></w:p>`;

export const table = (rows: string[][]) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;

export function docx(body: string) {
  const namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  return Buffer.from(
    zipSync({ "word/document.xml": strToU8(`<w:document ${namespace}><w:body>${body}</w:body></w:document>`) }),
  );
}
