import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { load, YAML11_SCHEMA } from "js-yaml";
import { expect, test } from "vitest";
import { useService } from "../support/service.js";

const service = useService();
const read = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");
const document = load(read("openapi.yaml"), { schema: YAML11_SCHEMA });

test("openapi.yaml is what the service serves", async () => {
  expect(document, "It is stale: run npm run generate").toEqual(await service.get("/openapi.json"));
});

test("schema.json is what the service serves", async () => {
  expect(JSON.parse(read("schema.json")), "It is stale: run npm run generate").toEqual(
    await service.get("/schema.json"),
  );
});

test("openapi.yaml is valid, and every operation has an id of its own", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(() => validator.resolveRefs()).not.toThrow();
  const ids = Object.values(document.paths).flatMap((path) =>
    Object.values(path).map(({ operationId }) => operationId),
  );
  expect(ids).toEqual([...new Set(ids.filter(Boolean))]);
});
