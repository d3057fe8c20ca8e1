import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { docx, paragraph, pptx, run, sheetRow, table, xlsx } from "./files.js";
import { lines, read } from "./read.js";

const raised = '<w:vertAlign w:val="superscript"/>';

describe("DOCX", () => {
  it("numbers clauses by their list's rules, through styles and restarts", async () => {
    const level = (depth, start, format, text) =>
      `<w:lvl w:ilvl="${depth}"><w:start w:val="${start}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const levels = level(0, 7, "decimal", "%1.") + level(1, 1, "decimal", "%1.%2") + level(2, 1, "lowerRoman", "(%3)");
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num></w:numbering>`;
    const numbered = (depth, list = 1) =>
      `<w:pPr><w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr></w:pPr>`;
    const styles = `<w:styles><w:style w:styleId="Titre1"><w:name w:val="heading 1"/>${numbered(0)}</w:style></w:styles>`;
    const item = (depth, list?) => `<w:p>${numbered(depth, list)}${run("x")}</w:p>`;
    const body = [paragraph("End", "Titre1"), item(1), item(2), item(2), item(1), item(2), item(0, 2), item(0, 2)];
    expect(await lines(docx(body.join(""), { numbering, styles }))).toEqual([
      "# 7. End",
      "7.1 x",
      "(i) x",
      "(ii) x",
      "7.2 x",
      "(i) x",
      "1. x",
      "2. x",
    ]);
  });

  it("keeps powers and footnote marks apart from numbers, and puts a footnote after its paragraph", async () => {
    const footnotes = `<w:footnotes><w:footnote w:id="5">${paragraph("With tax.")}</w:footnote></w:footnotes>`;
    const body = `<w:p>${run("10")}${run("-", raised)}${run("3", raised)}${run(" costs 250")}<w:r><w:footnoteReference w:id="5"/></w:r></w:p>`;
    expect(await lines(docx(body + paragraph("Next."), { footnotes }))).toEqual([
      "10^(-3) costs 250[^1]",
      "[^1]: With tax.",
      "Next.",
    ]);
  });

  it("reads headers and footers once, text boxes, equations and tick boxes", async () => {
    const margin = (text) => `<w:hdr>${paragraph(text)}</w:hdr>`;
    const math = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
    const body = [
      `<m:oMath><m:f><m:num>${math("a+b")}</m:num><m:den><m:sSup><m:e>${math("2")}</m:e><m:sup>${math("3")}</m:sup></m:sSup></m:den></m:f></m:oMath>`,
      `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr></w:sdt>${run(" Fire")}`,
      `<w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData></w:fldChar></w:r>${run(" Flood")}`,
      `<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>${run(" Theft")}`,
      `<w:r><w:drawing><w:txbxContent>${paragraph("Boxed")}</w:txbxContent></w:drawing></w:r>`,
    ].map((content) => `<w:p>${content}</w:p>`);
    const parts = {
      header1: margin("Offer QX5521"),
      header2: margin("Offer QX5521"),
      footer1: margin("Valid in June"),
    };
    expect(await lines(docx(body.join(""), parts))).toEqual([
      "Offer QX5521",
      "Valid in June",
      "((a+b)/(2^3))",
      "☒ Fire",
      "☐ Flood",
      "☑ Theft",
      "Boxed",
    ]);
  });

  it("accepts tracked changes, leaves hidden text out, and marks what is struck through", async () => {
    const body = `<w:p><w:del>${run("old")}</w:del><w:ins>${run("new ")}</w:ins>${run("secret", "<w:vanish/>")}${run("9", "<w:strike/>")}${run("7")}</w:p>`;
    expect(await lines(docx(body))).toEqual(["new ~~9~~7"]);
  });

  it("gives a merged cell to every row and column that it covers", async () => {
    const rows = [
      ["Plan", "Weekday", "Weekend"],
      [["Basic", '<w:vMerge w:val="restart"/>'], "10", "14"],
      [
        ["", "<w:vMerge/>"],
        ["free", '<w:gridSpan w:val="2"/>'],
      ],
    ];
    expect(await lines(docx(table(rows)))).toEqual([
      "Plan: Basic | Weekday: 10 | Weekend: 14",
      "Plan: Basic | Weekday: free | Weekend: free",
    ]);
  });

  it("warns of a picture, and keeps its description", async () => {
    const picture = '<w:p><w:r><w:drawing><pic:pic><pic:cNvPr descr="A ladder"/></pic:pic></w:drawing></w:r></w:p>';
    expect(await read(docx(picture))).toEqual({ text: "[Picture: A ladder]", warnings: ["Pictures were not read."] });
  });
});

describe("XLSX", () => {
  const formats = ["0%", '#,##0.00 "€"', "00000", "dd/mm/yyyy"].map(
    (code, index) => `<numFmt numFmtId="${164 + index}" formatCode='${code}'/>`,
  );
  const styles = `<styleSheet><numFmts>${formats.join("")}</numFmts><cellXfs>${[0, 164, 165, 166, 167].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`;
  const sharedStrings =
    '<sst><si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>5</t></r><rPh><t>x</t></rPh></si></sst>';
  const styled = (style, value) => `<c s="${style}"><v>${value}</v></c>`;
  const values = [
    styled(1, 0.15),
    styled(2, 1234.5),
    styled(3, 501),
    styled(4, 45720),
    0.1 + 0.2,
    '<c t="b"><v>1</v></c>',
    '<c t="s"><v>0</v></c>',
  ];
  const workbook = xlsx({ Fees: sheetRow(1, [..."abcdefg"]) + sheetRow(3, values) }, { styles, sharedStrings });

  it("reads each cell as the sheet shows it, with dates year first", async () => {
    expect(await lines(workbook)).toEqual([
      "# Fees",
      "a: 15% | b: 1,234.50 € | c: 00501 | d: 2025-03-04 | e: 0.3 | f: true | g: 10^5",
    ]);
  });

  it("gives a program the rows in their places, with plain numbers", async () => {
    expect((await read(workbook, undefined, "sheets")).sheets).toEqual([
      { name: "Fees", rows: [[..."abcdefg"], [], ["0.15", "1234.5", "00501", "2025-03-04", "0.3", "true", "10^5"]] },
    ]);
  });

  it("reads a title, a header of two rows, merged cells, and a second table below", async () => {
    const rows = [
      ["Price list"],
      ["Zone", "Fee"],
      [undefined, "Day", "Night"],
      ["EU", 4, 5],
      [undefined, undefined, 6],
      [],
      ["Tool", "Stock"],
      ["Saw", 3],
    ];
    const merges = ["A1:C1", "A2:A3", "B2:C2", "A4:A5"].map((range) => `<mergeCell ref="${range}"/>`);
    expect(
      await lines(xlsx({ Fees: rows.map((row, index) => sheetRow(index + 1, row)).join("") + merges.join("") })),
    ).toEqual([
      "# Fees",
      "Price list",
      "Zone: EU | Fee Day: 4 | Fee Night: 5",
      "Zone: EU | Fee Night: 6",
      "Tool: Saw | Stock: 3",
    ]);
  });

  it("reads print headers and footers once, without their codes and page numbers", async () => {
    const header = '&amp;L&amp;"Arial,Bold"&amp;12&amp;KFF0000R&amp;&amp;D draft&amp;C&amp;A';
    const margins = `<oddHeader>${header}</oddHeader><evenHeader>${header}</evenHeader>
      <oddFooter>&amp;LPrices exclude tax&amp;RPage &amp;P of &amp;N</oddFooter>`;
    const sheet = `<sheetData>${sheetRow(1, ["Saw"])}</sheetData><headerFooter>${margins}</headerFooter>`;
    expect(await lines(xlsx({ Tools: sheet }))).toEqual(["# Tools", "R&D draft", "Prices exclude tax", "Saw"]);
  });

  it("warns of hidden sheets, and of formulas with no result", async () => {
    const file = xlsx({ Sums: sheetRow(1, ["Total", "<c><f>1+1</f></c>"]), _Old: sheetRow(1, ["x"]) });
    expect((await read(file)).warnings).toEqual([
      "Formulas that were saved without their results were not read: Sums!B1.",
      "Hidden sheets were not read: _Old.",
    ]);
  });
});

describe("PPTX", () => {
  const line = (text, properties = "") => `<a:p><a:pPr>${properties}</a:pPr><a:r><a:t>${text}</a:t></a:r></a:p>`;
  const shape = (content, y = 0, placeholder = "") =>
    `<p:sp><p:nvSpPr><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><a:xfrm><a:off x="0" y="${y}"/></a:xfrm><p:txBody>${content}</p:txBody></p:sp>`;

  it("reads a slide's comments, of the older and the newer kind", async () => {
    const body = (text) => `<m:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></m:txBody>`;
    const comments = `<p:cmLst><p:cm><p:text>Too low</p:text></p:cm>
      <m:cm><m:replyLst><m:reply>${body("Yes")}</m:reply></m:replyLst>${body("With tax?")}</m:cm></p:cmLst>`;
    const link = '<Relationships><Relationship Type="http://x/comments" Target="said.xml"/></Relationships>';
    const parts = { "ppt/_rels/slide0.xml.rels": strToU8(link), "ppt/said.xml": strToU8(comments) };
    expect(await lines(zipSync({ ...unzipSync(pptx([""])), ...parts }))).toEqual([
      "# Slide 1",
      "Comment: Too low",
      "Comment: With tax?",
      "Comment: Yes",
    ]);
  });

  it("warns of a master's own text, but not of its placeholders", async () => {
    const drawn = (text, holder = "") =>
      `<p:sp><p:nvSpPr><p:nvPr>${holder}</p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
    const slideMaster = `<p:sldMaster>${drawn("Click to edit", "<p:ph/>")}${drawn("Draft prices")}</p:sldMaster>`;
    expect((await read(pptx([drawn("Fees")], { slideMaster }))).warnings).toEqual([
      `Text on the slides' masters and layouts was not read: "Draft prices".`,
    ]);
  });

  it("reads each slide as a page, from the top down, with its numbers, powers and tables", async () => {
    const numbered = '<a:buAutoNum type="alphaLcParenR" startAt="2"/>';
    const power = '<a:p><a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>5</a:t></a:r></a:p>';
    const cell = (text, span = "") => `<a:tc ${span}><a:txBody>${line(text)}</a:txBody></a:tc>`;
    const rows = [
      ["Plan", "Day", "Night"].map((text) => cell(text)),
      [cell("Plus"), cell("4", 'gridSpan="2"'), cell("", 'hMerge="1"')],
    ];
    const slides = [
      shape(power, 4e6) +
        shape(line("Pack", numbered) + line("Ship", numbered), 2e6) +
        shape(line("Launch"), 0, '<p:ph type="title"/>'),
      `<p:graphicFrame><a:tbl>${rows.map((row) => `<a:tr>${row.join("")}</a:tr>`).join("")}</a:tbl></p:graphicFrame>`,
    ];
    expect((await read(pptx(slides), undefined, "blocks")).blocks.map(({ page, text }) => [page, text])).toEqual([
      [1, "Launch"],
      [1, "b) Pack"],
      [1, "c) Ship"],
      [1, "10^5"],
      [2, "Slide 2"],
      [2, "Plan: Plus | Day: 4 | Night: 4"],
    ]);
  });
});
