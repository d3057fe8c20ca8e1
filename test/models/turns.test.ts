import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Turns } from "../../src/connectors/models/local/turns.js";

test("jobs run one at a time, callers alternate, and a failed or aborted job holds nobody up", async () => {
  const turns = new Turns();
  const [wide, chat, leaving] = [new AbortController(), new AbortController(), new AbortController()];
  const seen: string[] = [];
  const take = ({ signal }: AbortController, name: string) =>
    turns.take(signal, async () => {
      seen.push(name);
      await tick();
      seen.push("end");
      if (name === "wide 2") throw "broken";
      return name;
    });
  const jobs = [
    take(wide, "wide 1"),
    take(wide, "wide 2"),
    take(wide, "wide 3"),
    take(leaving, "gone"),
    take(chat, "chat"),
  ];
  leaving.abort("left");
  const results = await Promise.all(jobs.map((job) => job.catch((reason) => reason)));
  expect(results).toEqual(["wide 1", "broken", "wide 3", "left", "chat"]);
  expect(seen).toEqual(["wide 1", "chat", "wide 2", "wide 3"].flatMap((name) => [name, "end"]));
});
