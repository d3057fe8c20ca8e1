import { expect, test } from "vitest";
import { withLimits } from "../runs/specs.js";
import { gives, ok, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(withLimits({ background_runs: 2, webhook_ms: 60_000, shutdown_ms: 50 }));
const quiet = { headers: { namespace: "quiet" } };
const times = (count, make) => Promise.all(Array.from({ length: count }, make));

test("a namespace whose runs hold every worker leaves no other's run waiting", async () => {
  service.model.always(hang);
  const noisy = await times(5, () => service.submit({ type: "llm", prompt: "x" }));
  await until(() => service.model.calls.length === 2);
  for (const output of ["one", "two"]) {
    const { id } = ok(await service.run(gives({ output }), {}, { response_mode: "background" }, quiet));
    expect(ok(await service.send("GET", `/v1/runs/${id}?wait_ms=15000`, undefined, quiet)).text).toBe(output);
  }
  expect(service.model.calls).toHaveLength(2);
  for (const id of noisy) ok(await service.send("POST", `/v1/runs/${id}/cancel`));
});

test("a receiver that hangs delays no webhook of another namespace", async () => {
  const { api } = service;
  api.answer(({ path }) => (path === "/hangs" ? undefined : {}));
  const tell = (path, options) => service.run(gives({ output: 1 }), {}, { webhook: { url: api.url + path } }, options);
  await times(70, () => tell("/hangs", {}));
  await until(() => api.requests.length === 64);
  await times(3, () => tell("/quiet", quiet));
  await until(() => api.requests.length === 67);
  expect(api.requests.slice(64).map(({ path }) => path)).toEqual(["/quiet", "/quiet", "/quiet"]);
});
