import { expect, it } from "vitest";
import { ok, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(() => ({ env: { LOG_LEVEL: "trace" } }));
const lines = () => service.running.logged.map((line) => JSON.parse(line));
const lineWith = (fields) =>
  until(() => lines().find((line) => Object.entries(fields).every(([name, value]) => line[name] === value)));
const named = (id, more = {}) => ({ headers: { "x-request-id": id, ...more } });
const llm = { type: "llm" };

it.each(["blocking", "streaming", "background"])(
  "ties a %s run to its request and its trace",
  async (response_mode) => {
    service.model.script("ok");
    const trace_id = "4bf92f3577b34da6a3ce929d0e0e4736";
    const options = named(response_mode, { traceparent: `00-${trace_id}-00f067aa0ba902b7-01` });
    const { text } = await service.run(llm, { input: "x" }, { response_mode }, options);
    await lineWith({ request_id: response_mode, route: "/v1/runs" });
    const { run_id } = await lineWith({ request_id: response_mode, trace_id, status: "succeeded", model_calls: 1 });
    expect(text).toContain(run_id);
  },
);

it("names the run in the line of a request about it, and logs a run that is ended while it waits", async () => {
  const { id } = ok(await service.run({ type: "approval", message: "?" }, {}, {}, named("asks")));
  ok(await service.send("POST", `/v1/runs/${id}/cancel`, undefined, named("cancels")));
  await lineWith({ request_id: "cancels", run_id: id, status: 200 });
  await lineWith({ request_id: "asks", run_id: id, status: "cancelled" });
});

it("gives a request whose caller hung up one line too", async () => {
  service.model.script(hang);
  const leaving = new AbortController();
  const asked = service.run(llm, { input: "x" }, {}, { ...named("leaves"), signal: leaving.signal });
  await until(() => service.model.calls.length === 1);
  leaving.abort();
  await expect(asked).rejects.toThrow();
  await lineWith({ request_id: "leaves", status: "cancelled" });
  expect(lines().filter((line) => line.request_id === "leaves" && line.route)).toMatchObject([{ status: 499 }]);
});

it("holds no prompt, answer, user or secret, even at the finest level", async () => {
  const chain = await service.define({ ...llm, system: "private-system" });
  service.model.script("private-answer", errorReply(400, "private-complaint about sk-test-provider-key"));
  const more = { user: "private-user", metadata: { note: "private-note" } };
  ok(await service.chat(chain, "private-question", more));
  await service.chat(chain, "private-question", more);
  await service.run({ type: "fail", message: "{{input}}" }, { input: "private-input" });
  await service.send("GET", "/v1/runs/private-id");
  await service.send("DELETE", "/v1/users/private-user", undefined, named("last"));
  await lineWith({ request_id: "last" });
  expect(service.running.logged.join("")).not.toMatch(/private-|sk-test/);
});
