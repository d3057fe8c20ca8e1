import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { pdf } from "./files.js";
import { lines, read } from "./read.js";

const html = (body: string) => lines(body, "page.html");
const grid = (...rows: string[]) =>
  `<table>${rows.map((row) => `<tr><td>${row.replaceAll("|", "<td>")}`).join("")}</table>`;

describe("HTML", () => {
  it.each([
    ["10<sup>5</sup> and 101<sub>2</sub>", "10^5 and 101₂"],
    ['250<a class="footnote-ref"><sup>1</sup></a>, 2<sup>nd</sup>', "250^1, 2nd"],
    ["<style>.c3{vertical-align:super}</style>10<span class=c3>5</span>", "10^5"],
    ["<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "(1/(x^2))"],
    ["<input type=checkbox checked>Fire <input type=checkbox>Flood", "☒ Fire ☐ Flood"],
    ["Name: <input value=Ann> Plan: <select><option>A<option selected>B</select>", "Name: Ann Plan: B"],
    ["<del>90</del>70 euros", "~~90~~70 euros"],
    ['<script src="a.js"/>Shown', "Shown"],
  ])("reads %s", async (body, text) => expect(await html(body)).toEqual([text]));

  it("numbers a list as a browser does", async () => {
    expect(await html("<ol start=4><li>a<ol type=i><li>b<li>c</ol><li value=9>d</ol>")).toEqual([
      "4. a",
      "i. b",
      "ii. c",
      "9. d",
    ]);
  });

  it("keeps cells apart across stray tags", async () => {
    expect(await html("<center><table></center><tr><td>Length</div><td>Width</tr></p><td>12<td>75</table>")).toEqual([
      "Length: 12 | Width: 75",
    ]);
  });

  it("warns of pictures, but not of icons", async () => {
    const page =
      '<p>Fees<img src="/a/fees.png?v=2" alt=""><img src=dot.gif width=1><img src=line.png role=presentation>';
    expect((await read(page, "a.html")).warnings).toEqual(["Pictures were not read: fees.png."]);
  });

  it("warns of text outside <main>, but not of navigation or scripts", async () => {
    const page = (more) => `<title>T</title><nav>Home</nav><div><main>Fees</main>${more}</div><script>go()</script>`;
    expect((await read(page(""), "a.html")).warnings).toEqual([]);
    expect((await read(page("<aside>Prices <b>exclude</b> tax</aside>"), "a.html")).warnings).toEqual([
      `Text outside the page's <main> was not read: "Prices exclude tax".`,
    ]);
  });

  it("warns of a frame", async () => {
    expect((await read('<p>Fees<iframe src="/fees?x=1"></iframe>', "a.html")).warnings).toEqual([
      "Frames were not read: /fees.",
    ]);
  });
});

describe("a table's header", () => {
  it.each([
    [
      "in plain cells",
      grid("Item|Debit|Credit", "Refund||700", "Rent|700|"),
      ["Item: Refund | Credit: 700", "Item: Rent | Debit: 700"],
    ],
    ["of years", grid("Region|2023|2024", "North|12|14"), ["Region: North | 2023: 12 | 2024: 14"]],
    [
      "absent above values",
      grid("Rent|700|", "Refund||700", "Fee|5|6"),
      ["Rent | 700", "Refund |  | 700", "Fee | 5 | 6"],
    ],
    [
      "absent from labels and their values",
      grid("Customer|Acme", "Invoice|1234", "Total|500"),
      ["Customer | Acme", "Invoice | 1234", "Total | 500"],
    ],
    [
      "in two rows",
      "<table><tr><th rowspan=2>Zone<th colspan=2>Fee<tr><th>Day<th>Night<tr><td>EU<td colspan=2>4</table>",
      ["Zone: EU | Fee Day: 4 | Fee Night: 4"],
    ],
  ])("may be %s", async (_, body, rows) => expect(await html(body)).toEqual(rows));

  it("is not made of a CSV's first values", async () => {
    expect(await lines("Rent,700,\nRefund,,700\nFee,5,6\n", "a.csv")).toEqual([
      "Rent | 700",
      "Refund |  | 700",
      "Fee | 5 | 6",
    ]);
  });

  it("is not made of a row whose words come again below, or of a label and its value", async () => {
    expect(await lines("Ann,Sales,Paris\nBob,Sales,Rome\n", "a.csv")).toEqual([
      "Ann | Sales | Paris",
      "Bob | Sales | Rome",
    ]);
    expect(await lines("Customer,Acme\nTown,Lyon\nTotal,500\n", "a.csv")).toEqual([
      "Customer | Acme",
      "Town | Lyon",
      "Total | 500",
    ]);
  });

  it("is not made of the first fields of a form", async () => {
    expect(await lines("Order no.: 1315,Doc. no.: 1445,Rev. A\n1.01,Voltage,130\n", "a.csv")).toEqual([
      "Order no.: 1315 | Doc. no.: 1445 | Rev. A",
      "1.01 | Voltage | 130",
    ]);
  });

  it("takes in a row of units, and the groups above names that repeat", async () => {
    expect(await lines("item,price\n,$\nSaw,4\n", "a.csv")).toEqual(["item: Saw | price $: 4"]);
    expect(await lines(",2023,,2024,\nZone,Q1,Q2,Q1,Q2\nEU,1,2,3,4\n", "a.csv")).toEqual([
      "Zone: EU | 2023 Q1: 1 | 2023 Q2: 2 | 2024 Q1: 3 | 2024 Q2: 4",
    ]);
  });

  it("stands above every passage where it is unsure", async () => {
    const { batches } = await read(grid("Tool|Kept|Lent", "Saw|Shed|Ann", "Drill|Van|Bob"), "a.html", {
      size: 60,
      overlap: 0,
    });
    const passages = JSON.parse(Buffer.from(batches[0]).toString()).map(({ content }) => content);
    expect(passages.slice(-2)).toEqual([
      "Tool | Kept | Lent\nSaw | Shed | Ann",
      "Tool | Kept | Lent\nDrill | Van | Bob",
    ]);
  });
});

describe("Markdown", () => {
  it("counts a list on from its first number, decodes references outside code, and reads a table with blank lines", async () => {
    const markdown = "3. caf&eacute;\n1. `&amp;`\n\n<table>\n<tr><th>A<th>B\n\n    <tr><td>1<td>2\n</table>\n";
    expect(await lines(markdown, "a.md")).toEqual(["3. café", "4. `&amp;`", "A: 1 | B: 2"]);
  });
});

describe("JSON", () => {
  it("decodes escapes, with or without a name to tell the format, and rounds no number", async () => {
    const json = String.raw`{"city": "M\u00fcnchen \ud83d\ude00", "path": "C:\\new\/a", "id": 12345678901234567890}`;
    const expected = [String.raw`{"city": "München 😀", "path": "C:\\new/a", "id": 12345678901234567890}`];
    expect([await lines(json, "a.json"), await lines(json)]).toEqual([expected, expected]);
  });
});

describe("e-mail", () => {
  const part = (type: string, bytes: Buffer, name = "") =>
    `--b\r\nContent-Type: ${type}\r\nContent-Transfer-Encoding: base64\r\n${name && `Content-Disposition: attachment; filename=${name}\r\n`}\r\n${bytes.toString("base64")}\r\n`;

  it("decodes the subject and the body, reads attachments, and names those that it cannot", async () => {
    const mail = [
      "From: Ann <a@example.com>\r\nSubject: =?UTF-8?Q?Gr=C3=BC=C3=9Fe?=\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n",
      part("text/plain; charset=koi8-r", iconv.encode("Привет", "koi8-r")),
      part("application/pdf", pdf([["Ten ladders."]]), "order.pdf"),
      part("image/png", Buffer.from("x"), "photo.png"),
      "--b--",
    ];
    expect(await read(mail.join(""))).toEqual({
      text: "# Grüße\n\nFrom: Ann <a@example.com>\n\nПривет\n\n## Attachment: order.pdf\n\nTen ladders.",
      warnings: ["These attachments could not be read: photo.png."],
    });
  });

  it("reads each message of a mailbox", async () => {
    const message = (subject) =>
      `From a@example.com Mon Mar  3 10:00:00 2025\nSubject: ${subject}\nContent-Transfer-Encoding: quoted-printable\n\ncaf=C3=A9\n\n`;
    const mailbox = message("One") + message("Two");
    for (const end of ["\n", "\r\n", "\r"]) {
      expect(await lines(mailbox.replaceAll("\n", end), "a.mbox")).toEqual(["# One", "café", "# Two", "café"]);
    }
  });
});

it("warns of characters that could not be decoded", async () => {
  const cut = Buffer.concat([Buffer.from("退货期限为三十天"), Buffer.from([0xe4])]);
  expect((await read(cut)).warnings).toEqual(["Some characters could not be decoded."]);
});

describe("a few words with no charset", () => {
  it.each(["Dvořák", "Gdańsk", "kočka", "Győr", "město", "Petrović", "Timişoara", "Łódź"])(
    "%s is read right, or with a warning",
    async (word) => {
      const { text, warnings } = await read(iconv.encode(word, "windows-1250"), "a.txt");
      expect(`${text} ${warnings}`).toMatch(new RegExp(`^${word} $|may be in windows-1250`));
    },
  );

  it.each(["café", "Größe", "¿Qué año?", "España", "Genève", "très bien à Liège", "Tromsø", "informações", "però"])(
    "%s is read as Windows-1252 with no warning",
    async (text) => expect(await read(iconv.encode(text, "windows-1252"), "a.txt")).toEqual({ text, warnings: [] }),
  );
});
