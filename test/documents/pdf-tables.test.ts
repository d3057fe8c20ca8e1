import { describe, expect, it } from "vitest";
import { at, drawnPdf, grid, rule } from "./files.js";
import { lines, read } from "./read.js";

const page = (...operations) => lines(drawnPdf([operations.flat()]));
const ledger = ["Item: Rent | Debit: 700", "Item: Refund | Credit: 700"];

describe("tables", () => {
  it("names the values of a table without rules, across empty cells", async () => {
    expect(await page(grid([72, 200, 300], ["Item|Debit|Credit", "Rent|700|", "Refund||700"]))).toEqual(ledger);
  });

  it("puts numbers that are set to the right under names that are set to the left", async () => {
    const rows = [grid([72, 200, 300], ["Item|Debit|Credit"]), grid([72, 245, 345], ["Rent|700|", "Refund||700"], 114)];
    expect(await page(...rows)).toEqual(ledger);
  });

  it("joins the lines of a cell that wraps", async () => {
    const rows = ["Item|Use|Price", "Ladder|For roofs and|89", "|high walls|", "Hinge|For doors|4"];
    expect(await page(grid([72, 200, 350], rows))).toEqual([
      "Item: Ladder | Use: For roofs and high walls | Price: 89",
      "Item: Hinge | Use: For doors | Price: 4",
    ]);
  });

  it("gives a name that is centred over columns to each of them", async () => {
    const rows = grid([72, 200, 260, 320, 380], ["Region|Q1|Q2|Q1|Q2", "North|11|12|13|14", "South||22|23|"], 114);
    expect(await page(at(225, 100, "2023"), at(345, 100, "2024"), rows)).toEqual([
      "Region: North | 2023 Q1: 11 | 2023 Q2: 12 | 2024 Q1: 13 | 2024 Q2: 14",
      "Region: South | 2023 Q2: 22 | 2024 Q1: 23",
    ]);
  });

  it("does not take the wide spaces of justified lines for a table", async () => {
    const spread = [
      at(72, 112, "notwithstanding"),
      at(200, 112, "any"),
      at(72, 124, "extraordinary"),
      at(200, 124, "day"),
    ];
    expect(await page(at(72, 100, "The supplier shall deliver goods"), spread)).toEqual([
      "The supplier shall deliver goods notwithstanding any extraordinary day",
    ]);
  });

  it("keeps the places of cells where there is no header", async () => {
    expect(await page(grid([72, 200, 300], ["Rent|700|", "Refund||700", "Fee|5|6"]))).toEqual([
      "Rent | 700",
      "Refund |  | 700",
      "Fee | 5 | 6",
    ]);
  });

  it("gives a ruled table's merged cell to every row and column that it covers", async () => {
    const rules = [
      ...[90, 110, 150].map((y) => rule(70, y, 370, y)),
      rule(170, 130, 370, 130),
      ...[70, 170, 370].map((x) => rule(x, 90, x, 150)),
      rule(270, 90, 270, 130),
    ];
    const cells = grid([75, 175, 275], ["Zone|Weekday|Weekend", "EU|10|14", "|free|"], 104, 20);
    expect(await page(rules, cells)).toEqual([
      "Zone: EU | Weekday: 10 | Weekend: 14",
      "Zone: EU | Weekday: free | Weekend: free",
    ]);
  });

  it("does not take numbered clauses for a table", async () => {
    const clauses = grid([72, 130], ["7.1|The tenant may leave.", "7.2|The landlord may not."], 100, 24);
    expect(await page(clauses)).toEqual(["7.1 The tenant may leave.", "7.2 The landlord may not."]);
  });
});

describe("a table at the top of the next page", () => {
  const xs = [72, 200, 300];
  const prices = ["Item|Net|Gross", "Rent|700|840", "Fee|10|12"];
  const rest = ["Desk|50|60", "Lamp|20|24"];
  const plain = (rows, lefts = xs) => grid(lefts, rows, 200);
  const ruled = (rows, edges = [70, 190, 290, 400]) => [
    ...grid(
      edges.map((x) => x + 4),
      rows,
      214,
      20,
    ),
    ...[...rows, ""].map((_, index) => rule(edges[0], 200 + 20 * index, edges.at(-1), 200 + 20 * index)),
    ...edges.map((x) => rule(x, 200, x, 200 + 20 * rows.length)),
  ];
  const withBoldHeader = (drawn) => drawn.map((cell, index) => (index < 3 ? cell.replace("/F", "/B") : cell));
  async function secondPage(...pages) {
    const { blocks, warnings } = await read(drawnPdf(pages), undefined, "blocks");
    return { row: blocks.find(({ page, kind }) => page === 2 && kind === "row").text, warnings };
  }

  it("carries a header over to the next page, and keeps one that is repeated there", async () => {
    const first = grid(xs, ["Item|Debit|Credit", "Rent|700|", "Fee|1|2"], 60);
    const expected = [ledger[0], "Item: Fee | Debit: 1 | Credit: 2", ledger[1], "Item: Gift | Debit: 4 | Credit: 5"];
    for (const header of [[], ["Item|Debit|Credit"]]) {
      expect(await lines(drawnPdf([first, grid(xs, [...header, "Refund||700", "Gift|4|5"], 60)]))).toEqual(expected);
    }
  });

  it.each([
    ["between the same rules", ruled(prices), ruled(rest), "Item: Desk | Net: 50 | Gross: 60"],
    [
      "between rules at another margin",
      ruled(prices),
      ruled(rest, [100, 220, 320, 430]),
      "Item: Desk | Net: 50 | Gross: 60",
    ],
    ["at another margin", plain(prices), plain(rest, [102, 230, 330]), "Item: Desk | Net: 50 | Gross: 60"],
    ["with an empty column", plain(prices), plain(["Desk||60", "Lamp||24"]), "Item: Desk | Gross: 60"],
    [
      "that starts with blanks",
      plain(prices),
      plain(["Late fee|n/a|-", ...rest]),
      "Item: Late fee | Net: n/a | Gross: -",
    ],
    [
      "that starts with a word among numbers",
      plain(prices),
      plain(["Tea|free|0", ...rest]),
      "Item: Tea | Net: free | Gross: 0",
    ],
    [
      "of words alone",
      withBoldHeader(plain(["Who|Post|Where", "Ann|Clerk|Oslo", "Bo|Cook|Rome"])),
      plain(["Cy|Head of department|Bern", "Di|Driver|Riga"]),
      "Who: Cy | Post: Head of department | Where: Bern",
    ],
  ])("takes the header when it is the table's rest, %s", async (_, first, second, row) => {
    expect(await secondPage(first, second)).toEqual({ row, warnings: [] });
  });

  it.each([
    ["in plain type", prices, ["Town|Men|Women", ...rest], "Town: Desk | Men: 50 | Women: 60"],
    ["of years", prices, ["Town|2023|2024", ...rest], "Town: Desk | 2023: 50 | 2024: 60"],
    ["below a title", prices, ["Census", "Town|Men|Women", ...rest], "Town: Desk | Men: 50 | Women: 60"],
    [
      "over words",
      ["Name|Role|City", "Ann|Clerk|Oslo", "Bo|Cook|Rome"],
      ["Product|Type|Status", "Saw|Tool|Sold", "Oak|Wood|Kept"],
      "Product: Saw | Type: Tool | Status: Sold",
    ],
  ])("keeps a header of its own %s", async (_, first, second, row) => {
    expect(await secondPage(ruled(first), ruled(second))).toEqual({ row, warnings: [] });
  });

  it.each([
    ["other rules", ruled(prices), ruled(rest, [70, 170, 330, 400])],
    ["fewer ruled columns", ruled(prices), ruled(["Desk|50", "Lamp|20"], [70, 190, 290])],
    ["no rules", ruled(prices), plain(rest)],
    ["columns that only touch", plain(prices), plain(rest, [72, 211, 322])],
    ["dates under amounts", plain(prices), plain(["Desk|2024-01-05|60", "Lamp|2024-02-06|24"])],
    ["percentages under amounts", plain(prices), plain(["Desk|50%|60", "Lamp|20%|24"])],
    ["words under amounts", plain(prices), plain(["Desk|Oak|60", "Lamp|Tin|24"])],
    ["a total before it", plain([...prices, "Total|710|852"]), plain(rest)],
    ["a half-empty page before it", plain(prices), [...plain(rest), at(72, 650, "The end.")]],
  ])("stays without a header, and warns, with %s", async (_, first, second) => {
    expect(await secondPage(first, second)).toEqual({
      row: expect.stringMatching(/^Desk \| /),
      warnings: ["A table with no header was not taken for the rest of the one before it, on these pages: 2."],
    });
  });
});
