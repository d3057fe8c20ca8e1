import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { allEvents, eventsOf, ok, textOf, until } from "../support/client.js";
import { chunk, done, errorReply, openStream } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { ask, llm, pipeline, resume, withLimits } from "./specs.js";

const service = useService(withLimits({ shutdown_ms: 1, unsent_bytes: 64 * 1024 }));
const follow = (id, after = undefined) =>
  service.open("GET", `/v1/runs/${id}/events`, undefined, { headers: after ? { "last-event-id": after } : {} });
const namesOf = (events) => events.map(({ event, data }) => [event, data.path].join(" ").trim());

/** Has the model start its next answer, and gives the response to go on with. */
const startAnswer = (text) =>
  new Promise((resolve) =>
    service.model.script((_, response) => {
      openStream(response, chunk(text));
      resolve(response);
    }),
  );

async function readUntil(events, name) {
  const seen = [];
  while (seen.at(-1)?.event !== name) seen.push((await events.next()).value);
  return seen;
}

test("a finished run's stream can be picked up after any of its events, with nothing lost or repeated", async () => {
  service.model.script("draft", "The final answer.");
  const live = await service.stream(pipeline(llm("a"), llm("b")));
  const { id } = live[0].data.run;
  const steps = (events) => namesOf(events).filter((name) => name !== "delta");
  expect(steps(await allEvents(follow(id)))).toEqual(steps(live));
  for (const [index, last] of live.slice(0, -1).entries()) {
    const joined = [...live.slice(0, index + 1), ...(await allEvents(follow(id, last.id)))];
    expect([steps(joined), textOf(joined)]).toEqual([steps(live), "The final answer."]);
  }
});

test("a reader who leaves in the middle of the answer cancels nothing, and goes on from there", async () => {
  const answering = startAnswer("One, ");
  const id = await service.submit(llm("x"));
  const events = eventsOf(await follow(id));
  const before = await readUntil(events, "delta");
  await events.return();
  const response = await answering;
  response.write(chunk("two, "));
  const rest = eventsOf(await follow(id, before.at(-1).id));
  const middle = await readUntil(rest, "delta");
  response.end(chunk("three.", "stop") + done);
  const after = await readUntil(rest, "run.finished");
  expect(textOf([...before, ...middle, ...after])).toBe("One, two, three.");
  expect(namesOf(middle)).toEqual(["delta"]);
});

test("a shutdown ends the stream with an error, and after the recovery the text starts over", async () => {
  void startAnswer("First try");
  const id = await service.submit(llm("x"));
  const events = eventsOf(await follow(id));
  const before = await readUntil(events, "delta");
  service.model.script("Second try.");
  await service.restart();
  const last = await readUntil(events, "error");
  expect(last.at(-1).data).toMatchObject({ type: "error", error: { code: "interrupted" } });
  const after = await allEvents(follow(id, before.at(-1).id));
  expect(namesOf(after)).toContain("text.reset");
  expect(textOf([...before, ...after])).toBe("Second try.");
});

test("a stream ends with run.waiting, and can be picked up after the answer", async () => {
  const before = await service.stream(pipeline(ask(), llm("x")));
  const { id, event, data } = before.at(-1);
  expect([event, data.run.waiting_for.length]).toEqual(["run.waiting", 1]);
  service.model.script("Approved.");
  ok(await resume(service, data.run.id));
  const after = await allEvents(follow(data.run.id, id));
  expect([after.at(-1).event, textOf([...before, ...after])]).toEqual(["run.finished", "Approved."]);
});

test("a failed run's stream ends with run.finished too, and an id that means nothing starts from the beginning", async () => {
  service.model.script(errorReply(400));
  const { event, data } = (await service.stream(llm("x"))).at(-1);
  expect([event, data.run.error.code]).toEqual(["run.finished", "model_failed"]);
  expect((await allEvents(follow(data.run.id, "nonsense")))[0].event).toBe("run.started");
});

test("a reader who does not read is dropped, and the run goes on", async () => {
  const answering = startAnswer("x");
  const id = await service.submit(llm("x"));
  const response = await answering;
  const { server, url } = service.running;
  const accepted = once(server.server, "connection");
  const reader = connect(Number(new URL(url).port), "127.0.0.1").pause();
  reader.on("error", () => {}).write(`GET /v1/runs/${id}/events HTTP/1.1\r\nhost: localhost\r\n\r\n`);
  const [socket] = await accepted;
  await until(() => {
    if (!response.writableNeedDrain) response.write(chunk("word ".repeat(20_000)));
    return socket.destroyed;
  });
  reader.destroy();
  response.end(chunk("", "stop") + done);
  expect((await service.settled(id)).status).toBe("succeeded");
});
