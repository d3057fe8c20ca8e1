import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ConnectionLine } from "../../src/service/store/postgres/connection-line.js";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** How and when each of the works ended. */
async function outcomesOf(line, works) {
  const ended = (how) => `${how} at ${Date.now()}`;
  const outcomes = works.map((work) =>
    line.run(work).then(
      () => ended("done"),
      (error) => ended(error.code ?? error),
    ),
  );
  await vi.runAllTimersAsync();
  return Promise.all(outcomes);
}

test("a line that moves serves everyone in order, however long it is", async () => {
  const works = Array(100).fill(() => sleep(1000));
  const expected = works.map((_, place) => `done at ${1000 * (1 + Math.floor(place / 2))}`);
  expect(await outcomesOf(new ConnectionLine(2, 5000), works)).toEqual(expected);
});

test("a line gives up when the server answers nobody, and has all its room afterwards", async () => {
  const line = new ConnectionLine(2, 5000);
  const timeOut = () => sleep(3000).then(() => Promise.reject("timeout"));
  expect(await outcomesOf(line, Array(6).fill(timeOut))).toEqual(
    ["timeout at 3000", "timeout at 6000", "storage_unavailable at 5000"].flatMap((outcome) => [outcome, outcome]),
  );
  const quick = Array(3).fill(() => sleep(1));
  expect(await outcomesOf(line, quick)).toEqual(["done at 6001", "done at 6001", "done at 6002"]);
});
