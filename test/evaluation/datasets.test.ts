import { describe, expect, test } from "vitest";
import { sheetRow, xlsx } from "../documents/files.js";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const put = (name, body) => service.send("PUT", `/v1/datasets/${name}`, body);
const add = (name, body) => service.send("POST", `/v1/datasets/${name}/cases`, body);
const casesIn = async (ref) => (await service.get(`/v1/datasets/${ref}/cases?limit=1000`)).data;

describe("a file as people save it reads as a clean one", () => {
  const cases = [
    { id: "1", inputs: { input: "Où est ma carte, s'il vous plaît ?" }, expected: "card" },
    { id: "2", inputs: { input: 'Two\n"lines"' } },
  ];
  const csv = (d) => `input${d}expected\n"Où est ma carte, s'il vous plaît ?"${d}card\n"Two\n""lines"""${d}\n`;
  const flat = cases.map(({ inputs, expected = null }) => ({ ...inputs, expected }));

  test.each(
    Object.entries({
      "a JSON list": JSON.stringify(cases, null, 2),
      "a list under cases": JSON.stringify({ cases }),
      "JSON Lines with blank lines": `\uFEFF${flat.map((row) => JSON.stringify(row)).join("\r\n\r\n")}`,
      commas: csv(","),
      "semicolons, a BOM and CRLF": `\uFEFF${csv(";").replaceAll("\n", "\r\n")}`,
      "tabs in UTF-16": Buffer.from(`\uFEFF${csv("\t")}`, "utf16le"),
      "Windows-1252": Buffer.from(csv(";"), "latin1"),
      "a hint, a title and empty rows": `sep=;\nMarch's cases;\n;\n${csv(";")};\n`,
      "a padded header": csv(",").replace("input,expected", " input , Expected ,,"),
    }),
  )("%s", async (_, file) => {
    const { version } = ok(await put("forms", file));
    expect([version, await casesIn("forms")]).toEqual([1, cases]);
  });

  test("a long file is read across its pieces", async () => {
    ok(await put("long", `input,expected\r\n${'"😀\r\n😀",é\r\n'.repeat(11_000)}`));
    const read = await casesIn("long");
    expect((await service.get("/v1/datasets/long")).cases).toBe(11_000);
    expect(read.at(-1)).toEqual({ id: "1000", inputs: { input: "😀\n😀" }, expected: "é" });
  });

  test("a workbook's cases are on the sheet that has them", async () => {
    const rows = (...table) => table.map((cells, index) => sheetRow(index + 1, cells)).join("");
    ok(
      await put(
        "workbook",
        xlsx({ Notes: rows(["Read me"]), Cases: rows(["input", "expected"], ["Hello", "greeting"]) }),
      ),
    );
    expect(await casesIn("workbook")).toEqual([{ id: "1", inputs: { input: "Hello" }, expected: "greeting" }]);
  });

  test("a title may be merged across the table", async () => {
    const merged = '<mergeCell ref="A1:B1"/>';
    const Cases = sheetRow(1, ["May"]) + sheetRow(2, ["input", "expected"]) + sheetRow(3, ["same", "same"]) + merged;
    expect(ok(await put("merged", xlsx({ Cases }))).warnings).toBeUndefined();
    expect(await casesIn("merged")).toEqual([{ id: "1", inputs: { input: "same" }, expected: "same" }]);
  });

  test("a row that names groups of columns is no header", async () => {
    ok(await put("grouped", "Given,Given,Wanted\ninput,tone,expected\nHi,warm,greeting\n"));
    expect(await casesIn("grouped")).toEqual([
      { id: "1", inputs: { input: "Hi", tone: "warm" }, expected: "greeting" },
    ]);
  });

  test("a guessed code page, a cell with an error and the sheets that were not read are warned of", async () => {
    const guessed = await add("guessed", Buffer.from("input\nGda\xf1sk\n", "latin1"));
    expect(ok(guessed).warnings).toEqual([expect.stringContaining("may be in windows-1250")]);
    const May = sheetRow(1, ["input", "expected"]) + sheetRow(2, ["Hello", '<c t="e"><v>#N/A</v></c>']);
    const June = sheetRow(1, ["input"]) + sheetRow(2, ["Bye"]);
    expect(ok(await put("sheets", xlsx({ May, June, _Old: June }))).warnings).toEqual([
      "These cells hold an error, such as #N/A: May!B2.",
      "Hidden sheets were not read: _Old.",
      'Only the sheet "May" was read, and not: June.',
    ]);
  });

  test("a formula that was saved without its result is refused, and not taken for an empty cell", async () => {
    const Cases = sheetRow(1, ["input", "expected"]) + sheetRow(2, ["Hello", "<c><f>UPPER(A2)</f><v/></c>"]);
    expect(problem(await put("formulas", xlsx({ Cases })), "invalid_request").detail).toContain("B2");
  });

  test("a single column may hold commas", async () => {
    ok(await put("single", "input\nYes, please\nNo, thanks\n"));
    expect((await casesIn("single")).map(({ inputs }) => inputs.input)).toEqual(["Yes, please", "No, thanks"]);
  });

  test("columns name vars and wanted outputs", async () => {
    ok(await put("columns", "id,text,vars.plan,expected.topic\n007,Hello,gold,greeting\n"));
    expect(await casesIn("columns")).toEqual([
      { id: "007", inputs: { text: "Hello" }, vars: { plan: "gold" }, expected: { topic: "greeting" } },
    ]);
  });
});

test.each([
  ['input,expected\n"a\nb",1\nc,2,3\n', /line 4 has a cell in column 3/],
  ['input,expected\na,1\n"b,2\nc,3\n', /line 3 has a quote that is never closed/],
  ['input,expected\na,1\n"b,2\n"c",3\n', /line 3 has a quote that is never closed/],
  ["id,input\nx,1\n\nx,2\n", /line 4 has the id "x"/],
  ["a,a\n1,2\n", /line 1 has two columns called "a"/],
  ['{"input":1}\n{"input":2\n{"input":3}\n', /case at line 2 cannot be read/],
  ['{"input":1}\n\n{"inputs":{},"expceted":1}', /line 3 .*Did you mean "expected"/],
  ['[\n{"input":1},\n7]', /line 3 must be an object/],
  ['[{"input":1},', /never closed/],
  ['// Mine\n{"input":1}', /line 1 .*comment/],
  ["input,expected\n", /no cases/],
  ["", /no cases/],
  [`input,expected\n${"a,b\n".repeat(600)}a,b,c\n`, /line 602 /],
])("a bad row is named with its line, and nothing is stored: %#", async (file, complaint) => {
  expect(problem(await put("bad", file), "invalid_request").detail).toMatch(complaint);
  problem(await service.send("GET", "/v1/datasets/bad"), "not_found");
});

test("versions never change, and their numbers are not used again", async () => {
  ok(await put("kept", [{ input: "a" }]));
  const added = await Promise.all([add("kept", { input: "b" }), add("kept", [{ input: "b" }])]);
  expect(added.map((reply) => ok(reply).cases).sort()).toEqual([2, 3]);
  expect((await casesIn("kept")).map(({ id }) => id)).toEqual(["1", "2", "3"]);
  expect(await casesIn("kept@1")).toEqual([{ id: "1", inputs: { input: "a" } }]);
  problem(await add("kept", { id: "2", input: "c" }), "invalid_request");
  const { next_cursor } = await service.get("/v1/datasets/kept/cases?limit=2");
  expect((await service.get(`/v1/datasets/kept/cases?cursor=${next_cursor}`)).data).toMatchObject([{ id: "3" }]);
  expect((await service.get("/v1/datasets")).data).toContainEqual(await service.get("/v1/datasets/kept@3"));

  ok(await service.send("DELETE", "/v1/datasets/kept"));
  problem(await service.send("GET", "/v1/datasets/kept@1"), "not_found");
  expect(ok(await put("kept", [{ input: "a" }])).version).toBe(4);
});

test("a case made from a run has its inputs, vars and history, and is erased with its user", async () => {
  const chain = await service.define(gives({ output: "You said {{input}}" }));
  const turn = { user: "ada", conversation_id: "talk", vars: { plan: "gold" } };
  ok(await service.chat(chain, "one", turn));
  const { id } = ok(await service.chat(chain, "two", turn));
  ok(await put("real", [{ input: "a" }]));
  ok(await add("real", { run_id: id, expected: "Two" }));
  const history = [
    { role: "user", content: "one" },
    { role: "assistant", content: "You said one" },
  ];
  expect((await casesIn("real"))[1]).toEqual({
    id,
    inputs: { input: "two" },
    vars: turn.vars,
    history,
    expected: "Two",
  });

  ok(await service.send("DELETE", "/v1/users/ada"));
  expect([(await service.get("/v1/datasets/real")).cases, (await casesIn("real")).length]).toEqual([1, 1]);
});
