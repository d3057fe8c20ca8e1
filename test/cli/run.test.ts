import { readdirSync } from "node:fs";
import { PassThrough, Readable } from "node:stream";
import { afterAll, beforeEach, expect, test } from "vitest";
import { askApproval } from "../../cli/run/ask-approval.js";
import { gives, until } from "../support/client.js";
import { chunk, openStream, startModelServer } from "../support/model-server.js";
import { chainyard, folderWith, ref } from "./command-line.js";

const model = await startModelServer();
beforeEach(() => model.reset());
afterAll(() => model.close());

const run = (files, args, { stdin = "", env = {} } = {}) =>
  chainyard(["run", Object.keys(files)[0], ...args], {
    cwd: folderWith(files),
    env: { OPENAI_BASE_URL: model.url, CHAINYARD_MODEL: "scripted", ...env },
    stdin,
  });

test("the text goes to standard output and the steps to standard error, with refs from sibling files", async () => {
  model.script("Hello, Ada.");
  const files = {
    "my chain.json": { type: "pipeline", steps: [{ name: "greet", ...ref("greeter") }] },
    "greeter.yaml": "type: llm\nprompt: Greet {{who}}",
  };
  const { code, stdout, stderr } = await run(files, [], { stdin: "Ada\n" });
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Hello, Ada.\n" });
  expect(stderr).toMatch(/▸ \/greet \(ref\).*✓ \/greet .*succeeded: .* 1 model call, 10 \+ 5 tokens/s);
  expect(model.calls[0].text).toBe("Greet Ada");
});

test("inputs and vars come from the message, pairs and JSON, typed by the chain's schema", async () => {
  const inputs = { input: {}, count: { type: "integer" }, zip: {}, list: {}, far: {} };
  const spec = gives({ all: "{{[input, count, zip, list, far, vars.user]}}" }, { inputs });
  const args = ["Hi", "-i", "count=3", "-i", "zip=1=0", "-i", "list:=[1]", "-i", "cuont=4", "--var", "user=7"];
  const { json, stderr } = await run({ "a.json": spec }, [...args, "--inputs", "-", "--json"], { stdin: "far: true" });
  expect(json).toMatchObject({ status: "succeeded", outputs: { all: ["Hi", 3, "1=0", [1], true, "7"] } });
  expect(stderr).toContain('no input "cuont". Did you mean "count"?');
});

test("a missing input is refused, and a failure is shown at its step's place", async () => {
  const files = { "a.yaml": "type: pipeline\nsteps:\n  - type: fail\n    message: No {{thing}}." };
  const [refused, failed] = await Promise.all([run(files, []), run(files, ["luck", "--quiet"])]);
  expect(refused).toMatchObject({ code: 1, stderr: 'error: The input "thing" is required. [missing_input]\n' });
  expect(failed).toMatchObject({ code: 1, stdout: "", stderr: "a.yaml:3:5: error: No luck. [chain_failed]\n" });
});

test("text is shown as it comes, and Ctrl-C cancels the model call and removes the store", async () => {
  model.script((_, response) => openStream(response, chunk("Once upon")));
  const env = { TMPDIR: folderWith() };
  const running = run({ "a.json": { type: "llm" } }, ["A story"], { env });
  await until(() => running.soFar.stdout.includes("Once upon"), 25_000);
  running.child.kill("SIGINT");
  expect(await running).toMatchObject({ code: 130, stderr: expect.stringContaining("cancelled") });
  await until(() => model.calls[0].hungUp);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test("with no terminal an approval ends the command, unless --approve answers it", async () => {
  const steps = [{ type: "approval", message: "Send {{input}}?" }, { type: "llm" }];
  const files = { "a.json": { type: "pipeline", steps } };
  model.script("Sent.");
  const [waiting, approved] = await Promise.all([run(files, ["it"]), run(files, ["it", "--approve"])]);
  expect(waiting).toMatchObject({ code: 4, stderr: expect.stringContaining("/0 waits for an approval: Send it?") });
  expect(approved).toMatchObject({ code: 0, stdout: "Sent.\n" });
  expect(approved.stderr.match(/▸ \/0|✓ \/0/g)).toEqual(["▸ /0", "✓ /0"]);
});

test("a person fills in an approval's fields and decides, or leaves", async () => {
  const outputs = { amount: { type: "number" }, note: { type: "string", default: "None" } };
  const output = new PassThrough({ encoding: "utf8" });
  const ask = (typed) =>
    askApproval({ id: "a", path: "/", message: "Pay\x1b[2K?", outputs }, { input: Readable.from([typed]), output });
  expect(await ask("12.5\n\nmaybe\nY\n")).toEqual({ id: "a", approved: true, outputs: { amount: 12.5 } });
  expect(output.read()).toContain("Pay\ufffd[2K?\namount (number): note (string) [None]: Approve? (y/n) ");
  expect(await ask("\n\nno\n")).toMatchObject({ approved: false });
  expect(await ask("1\n")).toBeUndefined();
});

test("--knowledge reads a folder for the run to search", async () => {
  const files = { "a.json": { type: "retrieve", knowledge: ["notes"] }, "notes/leave.md": "Leave is 30 days a year." };
  const { code, stdout } = await run(files, ["leave", "--knowledge", "notes=notes"]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("30 days") });
});
