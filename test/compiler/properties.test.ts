import { createHash } from "node:crypto";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { suspendable } from "../../src/base/bounded/suspension.js";
import { checkSpec } from "../../src/chains/compiler/check-spec.js";
import { kinds } from "../../src/chains/kinds/kinds.js";
import { textOf } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { tries } from "../support/tries.js";
import { specs } from "./generated-specs.js";

const service = useService();
const ajv = new Ajv2020({ strict: false });
const specCount = 400;

/** Answers by the prompt alone, so that two runs of one spec get the same replies. It fails and blunders now and then. */
function moodyModel({ body }) {
  const [mood, pick] = createHash("sha256").update(JSON.stringify(body.messages)).digest();
  const fields = body.response_format?.json_schema.schema.properties;
  if (mood < 25) return errorReply(400);
  if (!fields || mood < 70) return ["x", "y", "Some longer words, 二 😀."][pick % 3];
  const fill = (schema) => schema.enum?.[pick % schema.enum.length] ?? (schema.type === "integer" ? pick % 3 : "x");
  return Object.fromEntries(Object.entries(fields).map(([name, schema]) => [name, fill(schema)]));
}

function inputsFor({ properties }) {
  const valueFor = (schema, name) => (schema.type === "integer" ? 3 : schema.type === "array" ? [] : `the ${name}`);
  return Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, valueFor(schema, name)]));
}

test("a spec that passes keeps to its bound and its schema, and streams its blocking text", {
  timeout: 600_000,
}, async () => {
  service.model.always(moodyModel);
  const seen = { passed: 0, succeeded: 0, calls: 0 };
  await fc.assert(
    fc.asyncProperty(specs, async (spec) => {
      const checked = await service.check(spec);
      if (!checked.valid) return;
      seen.passed += 1;
      const inputs = inputsFor(checked.input_schema);
      const blocking = await service.run(spec, inputs);
      const run = blocking.status === 200 ? blocking.body : await service.get(`/v1/runs/${blocking.body.run_id}`);
      expect(run.usage.model_calls).toBeLessThanOrEqual(checked.max_model_calls);
      seen.calls += run.usage.model_calls;

      // Every input was given, so no template can lack a name. Only a picker can fail to write a tool's input.
      if (!JSON.stringify(spec).includes('"tools"')) {
        const codes = (await service.steps(run.id)).map((step) => step.error?.code);
        expect(codes.filter((code) => code === "missing_input" || code === "expression_failed")).toEqual([]);
      }
      if (run.status !== "succeeded") return;
      seen.succeeded += 1;
      expect(
        ajv.validate({ ...checked.output_schema, additionalProperties: false }, run.outputs),
        ajv.errorsText(),
      ).toBe(true);

      const events = await service.stream(spec, inputs);
      const streamed = events.at(-1).data.run;
      expect(events.map(({ event }) => event)).not.toContain("text.reset");
      expect(textOf(events)).toBe(streamed.text ?? "");
      // A stream may fail where a blocking run recovers, but only once its text has reached the caller.
      if (streamed.status === "succeeded") expect([streamed.text, streamed.outputs]).toEqual([run.text, run.outputs]);
      else expect(streamed.text).toBeTruthy();
    }),
    tries(specCount),
  );
  expect(seen.passed).toBeGreaterThan(specCount / 4);
  expect(seen.succeeded).toBeGreaterThan(specCount / 6);
  expect(seen.calls).toBeGreaterThan(specCount / 6);
});

test("a check that is suspended at every few parts finds what one that never is does", async () => {
  const { settings } = service.running;
  const environment = { namespace: "default", settings, models: undefined, pinned: () => "which is not stored." };
  const remembering = { type: "llm", name: "notes", memory: { scope: "own" }, fallback: { type: "llm" } };
  const found = ({ chain, errors, warnings }) =>
    chain ? [chain.warnings, chain.inputSchema, chain.outputSchema, chain.size, chain.windows] : [errors, warnings];
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 4));
  onTestFinished(() => clock.mockRestore());
  const property = fc.asyncProperty(specs, async (generated) => {
    const spec = { type: "pipeline", steps: [remembering, generated] };
    const suspended = suspendable(() => checkSpec(spec, kinds, environment));
    expect(suspended).toBeInstanceOf(Promise);
    expect(found(await suspended)).toEqual(found(checkSpec(spec, kinds, environment)));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
