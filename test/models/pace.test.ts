import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { ProviderFailure } from "../../src/connectors/models/failure.js";
import { Admission } from "../../src/connectors/models/policy/admission.js";
import { Pace } from "../../src/connectors/models/policy/pace.js";
import { withRetries } from "../../src/connectors/models/policy/with-retries.js";

// The clock is simulated, so the figures do not depend on the machine.
vi.mock("node:timers/promises", () => ({ setTimeout: (ms) => new Promise((done) => setTimeout(done, ms)) }));
beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const range = (length) => Array.from({ length }, (_, index) => index);
const background = { namespace: "default", background: true, durable: true };
const waiting = { namespace: "default", background: false, durable: false };
const refusal = (retryAfterMs) => new ProviderFailure("transient", "Slow down", { status: 429, retryAfterMs });

function providerWith(settings = {}) {
  const provider = {
    name: "it",
    limits: limitsSchema.parse({}),
    admission: new Admission(settings),
    withoutSecrets: String,
  };
  return (own = {}) => {
    const model = { provider, name: "model", pace: new Pace(own), onRetry() {} };
    return (attempt, caller = background, options = {}) =>
      withRetries(
        model,
        { signal: new AbortController().signal, deadline: Date.now() + 600_000, caller, ...options },
        attempt,
      );
  };
}

async function settled(work) {
  await Promise.all([work, vi.runAllTimersAsync()]);
  return work;
}

// Each limit gives the time until a call would be taken, which is 0 if it is.
const atOnce = (most) => (inside) => (inside < most() ? 0 : 1);
function perWindow(most, windowMs) {
  const taken = new Map();
  return () => {
    const window = Math.floor(Date.now() / windowMs);
    taken.set(window, (taken.get(window) ?? 0) + 1);
    return taken.get(window) <= most ? 0 : (window + 1) * windowMs - Date.now();
  };
}
function sliding(most, windowMs) {
  const taken = [];
  return () => {
    const left = (taken.at(-most) ?? -windowMs) + windowMs - Date.now();
    if (left <= 0) taken.push(Date.now());
    return Math.max(0, left);
  };
}
function bucket(perSecond, size) {
  let [tokens, at] = [size, 0];
  return () => {
    [tokens, at] = [Math.min(size, tokens + ((Date.now() - at) * perSecond) / 1000), Date.now()];
    if (tokens < 1) return Math.ceil(((1 - tokens) * 1000) / perSecond);
    tokens -= 1;
    return 0;
  };
}

describe.each([
  ["says nothing", () => undefined],
  ["says how long to wait, exactly", (ms) => ms],
  ["says how long to wait, in whole seconds", (ms) => Math.ceil(ms / 1000) * 1000],
])("a burst at a server that %s", (_, told) => {
  test.each([
    ["10 at once", () => atOnce(() => 10), 100, 100],
    ["1 at once", () => atOnce(() => 1), 100, 10],
    ["10 slow ones at once", () => atOnce(() => 10), 3000, 10 / 3],
    ["20 at once and then 5", () => atOnce(() => (Date.now() < 1000 ? 20 : 5)), 200, 25],
    ["50 in each second", () => perWindow(50, 1000), 100, 50],
    ["200 in each minute", () => perWindow(200, 60_000), 2000, 200 / 60],
    ["50 in any second", () => sliding(50, 1000), 100, 50],
    ["20 a second from a bucket", () => bucket(20, 20), 100, 20],
    ["20 slow ones a second from a bucket", () => bucket(20, 20), 2000, 20],
  ])("and takes %s loses no call, and uses 80% of it", async (_, limit, latencyMs, perSecond) => {
    const [call, waitFor] = [providerWith()(), limit()];
    let [inside, left, refused] = [0, 1000, 0];
    const attempt = async () => {
      await sleep(2);
      const waitMs = waitFor(inside);
      if (waitMs > 0) {
        refused += 1;
        await sleep(2);
        throw refusal(told(waitMs));
      }
      inside += 1;
      await sleep(latencyMs * (0.8 + ((left * 7) % 41) / 100) - 2);
      inside -= 1;
    };
    const worker = async () => {
      while (left-- > 0) await call(attempt);
      return Date.now();
    };
    const endedAt = Math.max(...(await settled(Promise.all(range(64).map(worker)))));
    expect(1e6 / endedAt / perSecond).toBeGreaterThanOrEqual(0.8);
    expect(refused).toBeLessThan(1000);
  });
});

test("requests_per_minute keeps to the rate of a server that takes only small bursts, with no refusal", async () => {
  const [call, waitFor] = [providerWith()({ requests_per_minute: 2400 }), bucket(40, 5)];
  const attempt = vi.fn(() => (waitFor() > 0 ? Promise.reject(refusal(1000)) : sleep(100)));
  await settled(Promise.all(range(400).map(() => call(attempt))));
  expect([attempt.mock.calls.length, Math.round(Date.now() / 1000)]).toEqual([400, 10]);
});

test("a 429 uses no try of a durable run, and uses a waiting caller's while nobody is answered", async () => {
  const refusing = (times) => vi.fn(async () => (times-- > 0 ? Promise.reject(refusal()) : "Hi"));
  const [patient, hurried] = [refusing(30), refusing(30)];
  expect(await settled(providerWith()()(patient))).toBe("Hi");
  const error = await settled(providerWith()()(hurried, waiting).catch((thrown) => thrown));
  expect([error.code, hurried.mock.calls.length]).toEqual(["model_unavailable", 3]);
});

test("a server that refuses and asks for no wait is not called without a pause", async () => {
  const attempt = vi.fn(async () => {
    await sleep(1);
    if (Date.now() < 60_000) throw refusal(0);
  });
  await settled(providerWith()()(attempt));
  expect(attempt.mock.calls.length).toBeLessThan(50);
});

test("no waiting caller of a burst fails while the model answers others", async () => {
  const call = providerWith()();
  let inside = 0;
  const attempt = async () => {
    await sleep(1);
    if (inside >= 3) throw refusal();
    inside += 1;
    await sleep(200);
    return inside--;
  };
  expect(await settled(Promise.all(range(200).map(() => call(attempt, waiting))))).toHaveLength(200);
});

test("waiting callers go first, and namespaces take turns", async () => {
  const [call, order] = [providerWith({ max_concurrency: 1 })(), []];
  const as = (name, caller) => call(() => sleep(order.push(name)), caller);
  const noisy = range(4).map(() => as("noisy", background));
  const quiet = range(2).map(() => as("quiet", { ...background, namespace: "quiet" }));
  await settled(Promise.all([...noisy, ...quiet, as("caller", waiting)]));
  expect(order).toEqual(["noisy", "caller", "noisy", "quiet", "noisy", "quiet", "noisy"]);
});

test("a provider's limits hold over its models, and a model's own hold up no other", async () => {
  const model = providerWith({ max_concurrency: 3 });
  const [slow, free, starts] = [model({ requests_per_minute: 60 }), model(), { slow: [], free: [] }];
  const note = (name) => async () => {
    starts[name].push(Math.round(Date.now() / 100));
    await sleep(100);
  };
  await settled(Promise.all([...range(3).map(() => slow(note("slow"))), ...range(4).map(() => free(note("free")))]));
  expect(starts).toEqual({ slow: [0, 10, 20], free: [0, 0, 1, 1] });
});

test("a call leaves the line when it is aborted, or has a fallback and has waited long enough", async () => {
  const [call, controller, never] = [providerWith()({ max_concurrency: 1 }), new AbortController(), vi.fn()];
  const calls = [
    call(() => sleep(60_000)),
    call(never, waiting, { signal: controller.signal }),
    call(never, waiting, { hasFallback: true, deadline: 10_000 }),
    call(async () => "last"),
  ];
  controller.abort("enough");
  const outcomes = await settled(Promise.all(calls.map((pending) => pending.catch((error) => error.code ?? error))));
  expect([outcomes, never.mock.calls]).toEqual([[undefined, "enough", "model_unavailable", "last"], []]);
});
