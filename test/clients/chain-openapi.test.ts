import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

async function documentOf(chain) {
  const document = await service.get(`/v1/chains/${chain}/openapi.json`);
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(() => validator.resolveRefs()).not.toThrow();
  return document;
}

test("a chain's document runs the ref that was asked for, with that version's inputs and outputs", async () => {
  await service.define(gives({ twice: "{{count * 2}}" }, { inputs: { count: { type: "number" } } }), "double");
  ok(await service.send("PUT", "/v1/chains/double/aliases/prod", { version: 1 }));
  await service.define(gives({ other: 1 }), "double");

  const { info, paths, components } = await documentOf("double@prod");
  expect(info).toEqual({ title: "double", version: "1" });
  expect(Object.keys(paths).slice(0, 3)).toEqual([
    "/v1/chains/double@prod/runs",
    "/v1/chains/double@prod/chat",
    "/v1/runs/{id}",
  ]);
  const number = { type: "number", format: "double" };
  const { Inputs, ChatInputs, Outputs, RunRequest, Run } = components.schemas;
  expect(Inputs).toEqual({ type: "object", properties: { count: number }, required: ["count"] });
  expect(ChatInputs).toEqual({ type: "object", properties: { count: number } });
  expect(Outputs).toEqual({ type: "object", properties: { twice: number }, required: ["twice"] });
  expect(RunRequest).toMatchObject({ properties: { inputs: ref("Inputs") }, required: ["inputs"] });
  expect(paths["/v1/chains/double@prod/runs"].post.requestBody.required).toBe(true);
  expect(Run.properties.outputs).toEqual(ref("Outputs"));

  expect((await documentOf("double")).components.schemas.RunRequest).not.toHaveProperty("required");
  problem(await service.send("GET", "/v1/chains/nobody/openapi.json"), "not_found");
});

test("what OpenAPI 3.0 or a generator cannot type is widened, and told in the description", async () => {
  const name = await service.define(load(readFileSync(new URL("triage.yaml", import.meta.url), "utf8")));
  const { Inputs, InputsAwkward, InputsAwkwardBoth, OutputsTeam } = (await documentOf(name)).components.schemas;
  expect(Inputs.properties.priority).toEqual({
    ...{ type: "integer", format: "int64", minimum: 1, maximum: 6, exclusiveMaximum: true },
    description: "Default: 3",
  });
  expect(OutputsTeam).toEqual({ type: "string", enum: ["billing", "tech support"] });
  expect(InputsAwkward).toMatchObject({
    description: expect.stringContaining('"userId", "名前"'),
    additionalProperties: {},
  });
  const { user_id, answer, pair, counts, parent } = InputsAwkward.properties;
  expect({ user_id, answer, pair, counts, parent }).toEqual({
    user_id: { description: "Allows: string or integer" },
    answer: { type: "string", description: 'Allows: one of "Yes", "yes"' },
    pair: { type: "array", items: {} },
    counts: { type: "object", additionalProperties: { type: "integer", format: "int64" } },
    parent: { allOf: [ref("InputsAwkwardParent")], nullable: true },
  });
  expect(Object.keys(InputsAwkwardBoth.properties)).toEqual(["a", "b"]);
});

test("components whose places give the same name stay apart", async () => {
  const object = (properties) => ({ type: "object", properties });
  const inputs = { a: object({ b: object({ x: {} }) }), a_b: object({ y: {} }) };
  const { schemas } = (await documentOf(await service.define(gives({ output: 1 }, { inputs })))).components;
  const fieldsAt = ({ $ref }) => Object.keys(schemas[$ref.split("/").pop()].properties);
  expect([schemas.InputsA.properties.b, schemas.Inputs.properties.a_b].map(fieldsAt)).toEqual([["x"], ["y"]]);
});
