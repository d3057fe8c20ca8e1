import { expect, test } from "vitest";
import { z } from "zod";
import { nameSchema } from "../../schemas/names.js";
import { faultsOf } from "../../src/base/text/zod-faults.js";

const faults = (schema, value, pointer = "") => faultsOf(schema, value, schema.safeParse(value).error, pointer);

const step = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("llm"), prompt: z.string().optional(), system: z.string().optional() }),
  z.strictObject({
    type: z.literal("pipeline"),
    get steps() {
      return z.array(step).min(1);
    },
  }),
]);

test("each unknown key is a fault of its own, with the nearest field of that very object", () => {
  const spec = { type: "pipeline", steps: [{ type: "llm", promt: "", "a/b": 1, step: 2 }] };
  expect(
    faults(step, spec, "/chain").map(({ code, path, message }) => [code, path, message.replace(path, "")]),
  ).toEqual([
    ["unknown_field", "/chain/steps/0/promt", ' is not a known field. Did you mean "prompt"?'],
    ["unknown_field", "/chain/steps/0/a~1b", " is not a known field. The fields are type, prompt, system."],
    ["unknown_field", "/chain/steps/0/step", " is not a known field. The fields are type, prompt, system."],
  ]);
});

const server = z.union([z.strictObject({ url: z.url() }), z.strictObject({ argv: z.array(z.string()) })]);

test.each([
  [step, {}, "missing_field", '/type is required: give "llm" or "pipeline".'],
  [step, { type: "pipline" }, "invalid_field", '/type must be "llm" or "pipeline". Did you mean "pipeline"?'],
  [step, { type: "pipeline", steps: [] }, "invalid_field", "/steps must not be empty."],
  [step, { type: "llm", prompt: null }, "invalid_field", "/prompt must be a string, not null."],
  [step, [], "invalid_field", "The value must be an object, not a list."],
  [z.enum(["vote", "judge"]), "Vote", "invalid_field", 'The value must be "vote" or "judge". Did you mean "vote"?'],
  [z.int(), 1.5, "invalid_field", "The value must be a whole number, not a fraction."],
  [z.int().positive(), 0, "invalid_field", "The value must be more than 0."],
  [z.string().max(2), "abc", "invalid_field", "The value must have at most 2 characters."],
  [
    z.union([z.string(), z.array(z.string())]),
    1,
    "invalid_field",
    "The value must be a string or a list, not a number.",
  ],
  [z.union([z.string(), z.array(z.string())]), [1], "invalid_field", "/0 must be a string, not a number."],
  [server, { argv: "python" }, "invalid_field", "/argv must be a list, not a string."],
  [
    z.record(nameSchema, z.int()),
    { "-": 1 },
    "invalid_field",
    expect.stringContaining("/- has a name that must be 1 to 128"),
  ],
  [z.object({ constructor: z.string() }), {}, "missing_field", "/constructor is required: give a string."],
])("an issue is put in plain words (%#)", (schema, value, code, message) => {
  expect(faults(schema, value)).toMatchObject([{ code, message }]);
});

test("a value that is all faults gives a hundred", () => {
  expect(faults(z.array(z.string()), Array(1000).fill(1))).toHaveLength(100);
});
