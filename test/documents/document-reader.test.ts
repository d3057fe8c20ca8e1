import { constants, deflateRawSync } from "node:zlib";
import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { openDocumentReader } from "../../src/connectors/documents/document-reader.js";
import { docx, paragraph, pdf, pdfOfStreams, table } from "./files.js";

const MiB = 1024 * 1024;
const limits = limitsSchema.parse({});
const reader = openDocumentReader(limits);
const { signal } = new AbortController();
afterAll(() => reader.close());

const file = (body, contentType?, name?) => ({ bytes: Buffer.from(body), contentType, name });
const read = (body, contentType?, name?) => reader.readDocument(file(body, contentType, name), signal);
const text = (body, contentType?, name?) =>
  reader.readText(file(body, contentType, name), signal).then(({ text }) => text);
const refusal = (code, words) => ({ code, message: expect.stringContaining(words) });

describe("formats", () => {
  it("reads Markdown's headings, lists, code and tables", async () => {
    const markdown =
      "---\ntitle: Shop\n---\nReturns\n===\n\n1. Pack *it*.\n\n```sh\n# no heading\n```\n\n|a|b|\n|-|-|\n|1|2|";
    expect((await read(markdown, "text/markdown")).blocks).toEqual([
      { kind: "paragraph", text: "title: Shop" },
      { kind: "heading", level: 1, text: "Returns" },
      { kind: "paragraph", text: "1. Pack *it*." },
      { kind: "paragraph", text: "```sh\n# no heading\n```" },
      { kind: "row", text: "a: 1 | b: 2" },
    ]);
  });

  it("reads a page's main text, without scripts, navigation or hidden parts", async () => {
    const page = `<title>Shop</title><div>Cookies?</div><main><nav>Home</nav><h2>Fees &amp; rates</h2><script>x("<p>")</script>
      <p>Ten <b>euros</b>
      each.<p hidden>Old<ul><li><p>One<li>Two</ul><pre>a\n  b</pre></main>`;
    expect(await text(page, "text/html")).toBe(
      "# Shop\n\n## Fees & rates\n\nTen euros each.\n\n- One\n\n- Two\n\na\n  b",
    );
  });

  it("names each cell of an HTML table by its column, across spans", async () => {
    const page = "<table><tr><th>Zone<th>Size<th>Fee<tr><td rowspan=2>EU<td>S<td>4<tr><td>L<td>9</table>";
    expect(await text(page, "text/html")).toBe("Zone: EU | Size: S | Fee: 4\nZone: EU | Size: L | Fee: 9");
  });

  it("keeps the text of tables that only lay out a page, in order", async () => {
    const page = "<table><tr><td>Menu<td>Before<table><tr><th>Fee<td>4</table><h2>After</h2></table>";
    expect(await text(page, "text/html")).toBe("Menu\n\nBefore\n\nFee | 4\n\n## After");
  });

  it("reads a page with thousands of tags that are never closed", async () => {
    expect(await text(`${"<div><font>".repeat(2400)}Hello`, "text/html")).toBe("Hello");
  });

  it("reads a PDF's headings and paragraphs with their pages, and names a page without text", async () => {
    const pages = [
      ["# Returns", "", "Shoes can be re-", "turned within thirty days.", "", "Keep the box."],
      [],
      ["Gifts."],
    ];
    expect(await read(pdf(pages))).toEqual({
      format: "pdf",
      pages: 3,
      warnings: ["These pages have no text, and may be scanned: 2."],
      blocks: [
        { kind: "heading", level: 1, text: "Returns", page: 1 },
        { kind: "paragraph", text: "Shoes can be returned within thirty days.", page: 1 },
        { kind: "paragraph", text: "Keep the box.", page: 1 },
        { kind: "paragraph", text: "Gifts.", page: 3 },
      ],
    });
  });

  it("reads a DOCX's headings and tables", async () => {
    const rows = ["Zone,Fee", "EU,4"].map((row) => row.split(","));
    const body = paragraph("Fees", "Heading2") + paragraph("a &lt;b&gt;") + table(rows);
    expect(await text(docx(body))).toBe("## Fees\n\na <b>\n\nZone: EU | Fee: 4");
  });

  it.each([
    ["pdf", pdf([["Hello"]]), "text/plain", undefined],
    ["html", "<!DOCTYPE html><p>Hello", "application/x-www-form-urlencoded", undefined],
    ["markdown", "# Hello\n\nThere", undefined, undefined],
    ["markdown", "Hello", "text/plain", "notes.MD"],
    ["csv", "a;b\n1;2\n", "application/octet-stream", undefined],
    ["csv", "a\n1", "application/vnd.ms-excel", "list.csv"],
    ["text", "Well, yes.\nNo, never.\n", undefined, undefined],
    ["json", '{"a":1}', "application/json", undefined],
  ])("knows %s when it is not told (case %#)", async (format, body, contentType, name) => {
    expect((await read(body, contentType, name)).format).toBe(format);
  });
});

describe("files as people save them", () => {
  const clean = 'sku,name,price\n007,"Café, crème","1,50"\n008,12" pan,1e3\n';
  const rows = 'sku: 007 | name: Café, crème | price: 1,50\nsku: 008 | name: 12" pan | price: 1e3';
  const semicolons = 'sku;name;price\n007;Café, crème;1,50\n008;12" pan;1e3\n';

  it.each([
    ["clean", clean],
    ["a BOM and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["UTF-16", iconv.encode(clean, "utf16")],
    ["Windows-1252", iconv.encode(clean, "windows-1252")],
    ["semicolons", semicolons],
    ["a Markdown fence", `\`\`\`csv\n${clean}\`\`\`\n`],
    ["terminal colours", clean.replace("007", "\x1b[32m007\x1b[0m")],
    ["tabs", semicolons.replaceAll(";", "\t")],
    ["a sep= line", `sep=|\n${semicolons.replaceAll(";", "|")}`],
    ["empty rows and columns", `\n;;;\n${semicolons.replaceAll("\n", ";\n;;;\n\n")}`],
  ])("reads a CSV with %s, each cell as written", async (_, body) => {
    expect(await text(body, "text/csv")).toBe(rows);
  });

  it("keeps the lines above a CSV's header as text", async () => {
    expect(await text(`Prices, 2024;;\nBy:;Ann;\n\n${semicolons}`, "text/csv")).toBe(
      `Prices, 2024\n\nBy: | Ann\n\n${rows}`,
    );
  });

  it("reads GBK by its charset, by a meta tag, and by detection", async () => {
    const policy = "退货期限为三十天，运费由买家承担。";
    expect(await text(iconv.encode(policy, "gbk"), "text/plain; charset=GBK")).toBe(policy);
    expect(await text(iconv.encode(`<meta charset="gb2312"><p>${policy}`, "gbk"), "text/html")).toBe(policy);
    expect(await text(iconv.encode(policy, "gbk"))).toBe(policy);
  });
});

describe("files that cannot be read", () => {
  const oldOffice = Buffer.from("d0cf11e0a1b11ae1", "hex");
  const lock = `/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${"11".repeat(32)}>/U<${"22".repeat(32)}>>>/ID[<01><01>]`;

  it.each([
    ["empty", "", "text/plain"],
    ["no text", " \n\t", "text/plain"],
    ["no text", "<script>start()</script>", "text/html"],
    ["scanned", pdf([[]]), "application/pdf"],
    ["encrypted", pdf([["Secret"]], lock), "application/pdf"],
    ["PDF is damaged", pdf([["Hello"]]).subarray(0, 60), "application/pdf"],
    ["cut short", docx(paragraph("Hello")).subarray(0, 90), undefined],
    ["DOCX file is damaged", docx(paragraph("Hello")).subarray(0, -30), undefined],
    ["encrypted", Buffer.concat([oldOffice, Buffer.from("EncryptedPackage", "utf16le")]), undefined],
    ["line 3", 'a,b\n1,2\n3,"4\n5,6\n', "text/csv"],
    ["nested", "<div>".repeat(6000), "text/html"],
  ])("says why: %s", async (reason, body, contentType) => {
    await expect(read(body, contentType)).rejects.toMatchObject(refusal("invalid_document", reason));
  });

  it.each([
    ["not DOCX, XLSX or PPTX", zipSync({ "content.xml": new Uint8Array(1) })],
    ["old Office format", oldOffice],
    ["binary", Uint8Array.from({ length: 999 }, (_, index) => index * 7)],
    ["RTF", "{\\rtf1 Hello}"],
    ["A picture", Buffer.from("\x89PNG\r\n", "latin1")],
  ])("refuses a format that it does not read: %s", async (reason, body) => {
    await expect(read(body)).rejects.toMatchObject(refusal("unsupported_media_type", reason));
  });

  it("refuses other types, and a form", async () => {
    await expect(read("x", "image/png")).rejects.toMatchObject(refusal("unsupported_media_type", "image/png"));
    await expect(read("x", "multipart/form-data")).rejects.toMatchObject(refusal("unsupported_media_type", "form"));
  });
});

describe("limits", () => {
  async function expectRefusal(tighter, body, words, contentType?) {
    const strict = openDocumentReader({ ...limits, ...tighter });
    onTestFinished(() => strict.close());
    await expect(strict.readText(file(body, contentType), signal)).rejects.toMatchObject(refusal("too_large", words));
    return strict;
  }

  it("takes a file at the limit, and not one byte more", async () => {
    const strict = await expectRefusal({ document_bytes: 4 }, "12345", "document_bytes");
    expect(await strict.readText(file("1234"), signal)).toMatchObject({ text: "1234" });
  });

  it("does not unzip past the limit, even where the archive understates its size", async () => {
    const bomb = docx(paragraph("a".repeat(2 * MiB)));
    const strict = await expectRefusal({ document_unpacked_bytes: MiB }, bomb, "unpacks");
    bomb.writeUInt32LE(100, bomb.lastIndexOf("PK\x01\x02") + 24);
    await expect(strict.readText(file(bomb), signal)).rejects.toMatchObject(refusal("invalid_document", "damaged"));
  });

  it("counts a long header once for each row that repeats it", async () => {
    const csv = `${"a".repeat(10_000)},b\n${"1,2\n".repeat(200)}`;
    await expectRefusal({ document_unpacked_bytes: MiB }, csv, "unpacks", "text/csv");
  });

  it("stops a PDF that inflates past the memory limit, and reads the next file", async () => {
    const blanks = deflateRawSync(Buffer.alloc(MiB, " "), { finishFlush: constants.Z_FULL_FLUSH });
    const stream = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(512).fill(blanks), deflateRawSync("")]);
    const strict = await expectRefusal({ document_memory_bytes: 128 * MiB }, pdfOfStreams([stream]), "memory");
    expect(await strict.readText(file("<p>Hello", "text/html"), signal)).toMatchObject({ text: "Hello" });
  });

  it("stops at the time limit", async () => {
    await expectRefusal({ document_read_ms: 1 }, pdf([["Hello"]]), "limits.document_read_ms");
  });

  it("stops reading, and waiting to, when the caller gives up", async () => {
    const caller = new AbortController();
    const readings = [1, 2, 3].map(() =>
      reader.readText(file(pdf([["Hello"]])), caller.signal).catch((error) => error),
    );
    caller.abort("gone");
    expect(await Promise.all(readings)).toEqual(["gone", "gone", "gone"]);
    expect(await text(pdf([["Hello"]]))).toBe("Hello");
  });
});
