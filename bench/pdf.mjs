// The processor time of turning a 500-page PDF into passages, beside the same with PDF.js's own text extraction, which
// finds no layout.
import { getDocumentProxy } from "unpdf";
import { read } from "../dist/src/connectors/documents/readings.js";
import { inRounds } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { ratios } from "./harness/statistics.mjs";
import { listOf, words } from "./harness/text.mjs";

const pages = 500;
const at = (x, y, text) => `BT /F 9 Tf ${x} ${792 - y} Td (${text}) Tj ET`;
const column = (x, characters) => listOf(50, (line) => at(x, 100 + 12 * line, words(30).slice(0, characters)));
const cells = () => listOf(200, (index) => at(75 + 90 * (index % 5), 100 + 15 * Math.floor(index / 5), index * 37));
const rules = [
  ...listOf(41, (row) => `70 ${703 - 15 * row} m 520 ${703 - 15 * row} l S`),
  ...listOf(6, (index) => `${70 + 90 * index} 703 m ${70 + 90 * index} 103 l S`),
];

const layouts = {
  prose: () => column(72, 100),
  "two columns": () => [...column(72, 45), ...column(320, 45)],
  "tables without rules": cells,
  "ruled tables": () => [...rules, ...cells()],
};

function pdfOf(layout) {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages}/Kids[${listOf(pages, (index) => `${4 + 2 * index} 0 R`).join(" ")}]/MediaBox[0 0 612 792]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...listOf(pages, (index) => {
      const stream = [at(72, 40, "Staff guide"), ...layout(), at(300, 760, index + 1)].join("\n");
      const page = `<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`;
      return [page, `<</Length ${stream.length}>>stream\n${stream}\nendstream`];
    }).flat(),
  ];
  let [body, table] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF`;
  return Buffer.from(body + table + end, "latin1");
}

const passagesOf = (bytes, format) =>
  read({ file: { bytes }, format, unpackedBytes: 2 ** 27, as: { size: 1000, overlap: 150, indexVersion: 2 } });

const readers = {
  async "PDF.js"(bytes) {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const texts = [];
    for (let number = 1; number <= pages; number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      texts.push(items.map(({ str, hasEOL }) => (hasEOL ? `${str}\n` : str)).join(""));
    }
    await pdf.loadingTask.destroy();
    await passagesOf(Buffer.from(texts.join("\n\n")), "text");
  },
  chainyard: (bytes) => passagesOf(bytes, "pdf"),
};

export default async function pdf({ rounds }) {
  const files = Object.entries(layouts).map(([name, layout]) => [`${name}, s`, pdfOf(layout)]);
  const results = await inRounds(Object.keys(readers), rounds, async (reader) => {
    const figures = {};
    for (const [figure, bytes] of files) {
      const before = process.cpuUsage();
      await readers[reader](bytes);
      const { user, system } = process.cpuUsage(before);
      figures[figure] = (user + system) / 1e6;
    }
    return figures;
  });
  report("500-page-pdf", results, "PDF.js");
  for (const [figure] of files) {
    judge(`${figure}, over PDF.js`, ratios(results.chainyard[figure], results["PDF.js"][figure]), { atMost: 2 });
  }
}
