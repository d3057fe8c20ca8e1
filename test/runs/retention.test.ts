import { expect, test } from "vitest";
import { ok, problem, until } from "../support/client.js";
import { useService } from "../support/service.js";
import { ask, held, llm, resume, withLimits } from "./specs.js";

const aSecond = 1 / (24 * 60 * 60);
const service = useService(withLimits({ keep_runs_days: aSecond, keep_approvals_days: aSecond / 2 }));

test("an ended run is removed in time, while its conversation and an older unfinished run stay", async () => {
  const slow = held();
  service.model.script(slow.reply, "hello");
  const name = await service.define(llm());
  const older = await service.submit(name, { input: "x" });
  await until(() => service.model.calls.length);
  const { id, conversation_id } = ok(await service.chat(name, "hi"));
  await until(async () => (await service.send("GET", `/v1/runs/${id}`)).status === 404);
  expect((await service.get(`/v1/conversations/${conversation_id}/messages`)).data).toHaveLength(2);
  const settled = service.settled(older);
  slow.release("late");
  expect((await settled).text).toBe("late");
});

test("an approval that no one answers fails its run, and the webhook hears of it", async () => {
  const { id } = ok(await service.run(ask(), {}, { webhook: { url: service.api.url } }));
  const { body } = await until(() => service.api.requests.find(({ body }) => body.includes("failed")));
  expect(JSON.parse(body)).toMatchObject({ id, error: { code: "timeout" } });
  problem(await resume(service, id), "conflict");
});
