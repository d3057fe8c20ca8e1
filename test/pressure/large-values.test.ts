import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../schemas/json-text.js";
import { inSlices } from "../../src/base/bounded/in-slices.js";
import { deepestJson, jsonSize, measureJson } from "../../src/base/bounded/json-size.js";
import { digestOf, digestOfLargeValue, digestOfValue } from "../../src/base/digest.js";
import { toJsonInSlices } from "../../src/base/text/write-json.js";
import { ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService(() => ({ file: { limits: { run_journal_bytes: 3_000_000 } } }));
const listOf = (length, itemAt) => Array.from({ length }, (_, index) => itemAt(index));
const passOn = { type: "transform", output: { output: "{{input}}" } };
const orders = listOf(8000, (id) => ({ id, note: `order "${id}" 😀` }));

const small = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, 7300000000000000123n));
const long = fc.oneof(
  small.map((value) => listOf(30_000, () => value)),
  small.map((value) => Object.fromEntries(listOf(12_000, (index) => [index % 3 ? `key${index}` : index, value]))),
  fc.constantFrom("😀", '"', "\ud83d").map((unit) => `a${unit.repeat(150_000)}`),
);
const keys = fc.constantFrom("__proto__", "a", "7");
const values = fc.array(fc.oneof(small, long, fc.dictionary(keys, fc.oneof(small, long))), { maxLength: 3 });

test("a value that is written and measured in slices has the JSON and the size that it has in one piece", async () => {
  const bounds = { characters: 2 ** 30, depth: deepestJson };
  const property = fc.asyncProperty(values, async (value) => {
    const copy = structuredClone(value);
    expect((await toJsonInSlices(value)) === toJson(value)).toBe(true);
    const size = await inSlices(measureJson(value, bounds));
    // A field with no value counts only in one piece.
    if (!toJson(value, (_, part) => part ?? "absent").includes("absent")) expect(size).toBe(jsonSize(copy, bounds));
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test("a large value has the digest that a stored Idempotency-Key was given", async () => {
  const value = { z: orders, 10: 7300000000000000123n, a: undefined };
  expect(await digestOfLargeValue(value)).toBe(digestOfValue(value));
});

test("a large run is answered, repeated, read back and replayed whole", async () => {
  const input = { orders, byId: Object.fromEntries(listOf(16_000, (id) => [`id${id}`, id])) };
  const json = JSON.stringify(input);
  const start = (given) =>
    service.send(
      "POST",
      "/v1/runs",
      { chain: passOn, inputs: { input: given } },
      { headers: { "idempotency-key": "a" } },
    );
  const run = ok(await start(input));
  const read = async (part) => ok(await service.send("GET", `/v1/runs/${run.id}${part}`));
  const [step] = (await read("/steps")).data;
  const replay = ok(await service.send("POST", `/v1/runs/${run.id}/replay`, {}));
  const shown = [run.outputs.output, (await read("")).outputs.output, (await read("/request")).inputs.input];
  for (const value of [...shown, step.inputs.input, step.outputs.output, replay.outputs.output])
    expect(JSON.stringify(value) === json).toBe(true);
  expect(run.text === json).toBe(true);
  expect(replay.differences).toEqual([]);
  expect(ok(await start(input)).id).toBe(run.id);
  problem(await start({ ...input, more: 1 }), "idempotency_conflict");
});

test("a stream ends with the whole of a large run", async () => {
  const events = await service.stream(passOn, { input: orders });
  expect(events.at(-1).event).toBe("run.finished");
  expect(events.at(-1).data.run.outputs.output.length).toBe(orders.length);
});

test("lanes that are given one large value at once count it once against the journal's limit", async () => {
  const chain = {
    type: "map",
    over: "{{lanes}}",
    concurrency: 15,
    chain: { type: "transform", with: { all: "{{ [input, vars.orders] }}" }, output: { output: "{{ all[0] }}" } },
  };
  const lanes = listOf(15, Number);
  const run = ok(await service.send("POST", "/v1/runs", { chain, inputs: { lanes }, vars: { orders } }));
  expect(run.outputs.output).toEqual(lanes);
});

test("a large data set keeps its charset, and a fault far into it names its line", async () => {
  const rows = listOf(300, (index) => `Grüße für Jürgen ${index}${" und so weiter".repeat(1100)},ja\n`).join("");
  const put = (text) => service.send("PUT", "/v1/datasets/large", Buffer.from(`input,expected\n${text}`, "latin1"));
  expect(ok(await put(rows)).cases).toBe(300);
  const { data } = await service.get("/v1/datasets/large/cases?cursor=299");
  expect(data[0].inputs.input).toMatch(/^Grüße für Jürgen 299 und/);
  expect(problem(await put(`${rows}"open,ja\n`), "invalid_request").detail).toContain("line 302");
});

test("a large file is the same as bare base64 and with line breaks, and is refused with a stray character", async () => {
  const content = Buffer.from("A line of text.\n".repeat(70_001));
  const base64 = content.toString("base64");
  const chain = { type: "transform", inputs: { scan: { type: "file" } }, output: { output: "{{scan.sha256}}" } };
  const run = (data) => service.run(chain, { scan: { name: "a.txt", data } });
  const within = (inserted) => base64.slice(0, 262_144 * 2) + inserted + base64.slice(262_144 * 2);
  for (const data of [base64, within("\r\n")]) expect(ok(await run(data)).text).toBe(digestOf(content.toString()));
  for (const stray of [" ", "=", "!"]) problem(await run(within(stray)), "invalid_input");
});
