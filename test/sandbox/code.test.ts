import { afterAll, expect, test } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { openSandbox } from "../../src/connectors/sandbox/sandbox.js";

const open = (limits) => openSandbox({ commands: {}, limits: limitsSchema.parse(limits) });
const sandbox = open({ code_ms: 20_000, tool_output_bytes: 1000, code_memory_bytes: 32 << 20 });
const run = (source, inputs = {}, signal = new AbortController().signal) => sandbox.runCode({ source, inputs }, signal);
afterAll(() => sandbox.close());

test.each([
  ["2 ** 16", 65536],
  ["const a = [1, 2]; ({ a })", { a: [1, 2] }],
  ["console.log('a', { b: 1 }); print(2n)", 'a {"b":1}\n2\n'],
  ["console.log('ignored'); null", null],
  ["let nothing", ""],
  ["const n = await Promise.resolve(3); n + 1", 4],
  ["Promise.resolve('later')", "later"],
  ["if (true) return 7; // done", 7],
  ["[2n ** 64n, new Set([1]), new Map([['a', 1]])]", ["18446744073709551616", [1], { a: 1 }]],
  ["[typeof process, typeof require, typeof fetch, typeof std].join()", "undefined,undefined,undefined,undefined"],
  ["const down = (n) => (n ? down(n - 1) + 1 : 0); down(2000)", 2000],
])("%s gives its value", async (source, value) => expect(await run(source)).toEqual(value));

test("awkward data goes in and out unchanged", async () => {
  const inputs = JSON.parse('{"__proto__": {"a": 1}, "text": "\\u0000 \\ud800 北京 😀"}');
  expect(JSON.stringify(await run("inputs", inputs))).toBe(JSON.stringify(inputs));
  expect(await run("print(inputs.text)", inputs)).toBe(`${inputs.text}\n`);
});

test("nothing is left from the call before", async () => {
  await run("globalThis.left = 1; Array.prototype.left = 2");
  expect(await run("[typeof left, typeof [].left]")).toEqual(["undefined", "undefined"]);
});

test.each([
  ["\nnull.x", /TypeError.*line 2/],
  ["1 +", /SyntaxError/],
  ["throw { why: 1 }", /"why":1/],
  ["await import('node:fs')", /could not load module/],
  ["new Promise(() => {})", /nothing will settle/],
  ["const a = {}; a.a = a; a", /circular|stack overflow/],
  ["(function again() { again() })()", /stack/],
  ["JSON.parse('['.repeat(1e6))", /stack/],
  ["let a = []; for (let i = 0; i < 128; i++) a = [a]; a", /json_depth/],
  ["'x'.repeat(999)", /tool_output_bytes/],
  ["for (;;) try { print('flood') } catch {}", /tool_output_bytes/],
  ["const all = []; for (;;) all.push(new Uint8Array(1 << 20).fill(1))", /code_memory_bytes/],
  ["const all = []; for (;;) all.push({ n: [all.length] })", /code_memory_bytes/],
])("%s fails alone", async (source, message) => {
  await expect(run(source)).rejects.toMatchObject({ code: "tool_failed", message: expect.stringMatching(message) });
  expect(await run("'x'.repeat(998)")).toHaveLength(998);
});

test("inputs that cannot fit are refused", async () => {
  await expect(run("1", { text: "x".repeat(9 << 20) })).rejects.toThrow(/code_memory_bytes/);
});

test("the deadline ends even a built-in that never yields", async () => {
  const hasty = open({ code_ms: 100 });
  const call = { source: "/(a+)+$/.test('a'.repeat(60) + '!')", inputs: {} };
  await expect(hasty.runCode(call, new AbortController().signal)).rejects.toMatchObject({ code: "timeout" });
  await hasty.close();
});

test("closing interrupts the calls under way, those that wait, and later ones", async () => {
  const closing = open({});
  const call = (source) =>
    closing.runCode({ source, inputs: {} }, new AbortController().signal).catch(({ code }) => code);
  await call("1");
  const spinning = [call("for (;;);"), call("for (;;);")];
  await closing.close();
  expect(await Promise.all([...spinning, call("1")])).toEqual(Array(3).fill("interrupted"));
});

test("calls pass those that spin, which end on abort", async () => {
  const controller = new AbortController();
  const spinning = Promise.allSettled([1, 2].map(() => run("for (;;);", {}, controller.signal)));
  const numbers = Array.from({ length: 50 }, (_, n) => n);
  expect(await Promise.all(numbers.map((n) => run("inputs.n", { n })))).toEqual(numbers);
  controller.abort("stop");
  expect((await spinning).map(({ reason }) => reason)).toEqual(["stop", "stop"]);
});
