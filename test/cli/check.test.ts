import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { gives } from "../support/client.js";
import { chainyard, folderWith, ref } from "./command-line.js";

test("every problem is shown at its file, line and column, however the file was saved", async () => {
  const typo = "type: pipeline\r\nsteps:\r\n  - type: llm\r\n    promt: Hi\r\n";
  const cwd = folderWith({
    "typo.yaml": Buffer.from(`\ufeff${typo}`, "utf16le"),
    "comma.json": '{\n  "type": "llm"\n  "prompt": "Hi"\n}',
    "empty.yml": "",
    "model.yaml": "type: llm\nmodel: fsat\n",
    "chainyard.yaml": "models: { fast: { id: some-model } }",
    "notes.txt": "Not a spec",
  });
  const { code, stdout } = await chainyard(["check", "."], { cwd });
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^comma.json:3:3: error: Invalid JSON: /),
    expect.stringMatching(/^empty.yml:1:1: error: The file is empty/),
    expect.stringMatching(/^model.yaml:2:1: error: .*Did you mean "fast"/),
    expect.stringMatching(/^typo.yaml:4:5: error: .*Did you mean "prompt"\? \[unknown_field\]$/),
    "Checked 4 specs: 4 errors, 0 warnings.",
  ]);
  expect(code).toBe(1);
});

test("refs are followed to the files beside it, and no store is opened or left behind", async () => {
  const cwd = folderWith({ "a.json": ref("z@prod"), "z.json": gives({ output: "{{topic}}" }) });
  const env = { TMPDIR: folderWith(), DATABASE_URL: "postgres://user:pass/word@127.0.0.1/refused-if-opened" };
  const { code, json } = await chainyard(["check", "a.json", "--json"], { cwd, env });
  expect(json).toMatchObject({
    valid: true,
    chains: [{ name: "z" }, { name: "a", input_schema: { required: ["topic"] } }],
    findings: [{ file: "a.json", line: 3, severity: "warning", code: "unchecked_ref" }],
  });
  expect(code).toBe(0);
  expect([...readdirSync(cwd), ...readdirSync(env.TMPDIR)]).toEqual(["a.json", "z.json"]);
  expect((await chainyard(["check", "a.json", "--strict"], { cwd })).code).toBe(1);
});

test("a cycle, a missing file and a broken one are each blamed on the ref", async () => {
  const cwd = folderWith({ "first.json": ref("second"), "second.json": ref("first"), "third.json": ref("secnod") });
  const { json } = await chainyard(["check", ".", "--json"], { cwd });
  expect(json.findings).toMatchObject([
    { file: "second.json", line: 3, code: "ref_cycle", message: expect.stringContaining("first → second → first") },
    { file: "first.json", code: "unknown_ref", message: expect.stringContaining("second.json has errors") },
    { file: "third.json", code: "unknown_ref", message: expect.stringContaining('Did you mean "second"?') },
  ]);
});

test.each([
  [["check", "nowhere.yaml"], "nowhere.yaml cannot be read: no such file or directory"],
  [["check", "."], "has no .yaml, .yml or .json file"],
  [["chekc"], "Did you mean check?"],
  [["check"], "missing required argument 'paths'"],
])("%j is a usage error, in JSON too", async (args, complaint) => {
  const [cwd, message] = [folderWith(), expect.stringContaining(complaint)];
  expect(await chainyard(args, { cwd })).toMatchObject({ code: 2, stderr: message });
  const error = { code: "invalid_request", message };
  expect(await chainyard([...args, "--json"], { cwd })).toMatchObject({ code: 2, json: { error } });
});
