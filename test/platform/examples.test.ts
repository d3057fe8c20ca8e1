import { expect, it } from "vitest";
import { ok } from "../support/client.js";
import { useService } from "../support/service.js";

const key = "a-key-that-is-long-enough";
const service = useService(() => ({ env: { CHAINYARD_API_KEY: key }, headers: { authorization: `Bearer ${key}` } }));

it("has an example that works for every JSON body in the API's document", async () => {
  service.model.always({ thought: "Done.", actions: [] });
  service.model.embed(() => [1, 0]);
  const { paths } = await service.get("/openapi.json");
  const operations = Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
  const cases = Array.from({ length: 40 }, (_, index) => ({ inputs: { input: `${index}` }, expected: "Hello!" }));
  ok(await service.send("PUT", "/v1/datasets/example", cases));

  const refused = [];
  for (const { path, method, parameters = [], requestBody, operationId } of operations) {
    const media = requestBody?.content["application/json"];
    if (!media) continue;
    const exampleOf = (name) => parameters.find((each) => each.name === name).example ?? "given-out";
    const url = path.replace(/\{(\w+)\}/g, (_, name) => exampleOf(name));
    const { status, text } = await service.send(method, url, media.example, {
      headers: { accept: "application/json, text/event-stream" },
    });
    // An id that the service gives out has no example, so its request can only be well formed.
    const works = url.includes("given-out") ? status === 404 : status < 300;
    if (!works || media.example === undefined) refused.push(`${operationId}: ${status} ${text}`);
  }
  expect(refused).toEqual([]);
});
