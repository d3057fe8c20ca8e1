import { describe, expect, test } from "vitest";
import { estimateDifference, estimateScore, sampleOf } from "../../src/service/batches/intervals.js";

let state = 1;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

const trials = 2000;
const coin = (chance) => Number(random() < chance);
const sample = (size, draw) => sampleOf(Array.from({ length: size }, draw));
const shareOf = (happens) => Array.from({ length: trials }).filter(happens).length / trials;
const covers = ({ low, high }, truth) => low <= truth && truth <= high;

describe.each([5, 20, 200])("with %i cases", (size) => {
  const coversRate = (rate) => covers(estimateScore(sample(size, () => coin(rate))), rate);

  test("the interval of a pass rate covers it about 95 times in 100", () => {
    const covered = shareOf(() => coversRate(random()));
    expect(covered).toBeGreaterThan(0.94);
    expect(covered).toBeLessThan(0.98);
  });

  // Few cases can give only a few different intervals, so the coverage dips at some rates.
  test.each([0.02, 0.3, 0.5, 0.8, 0.97])("at a rate of %f it is never far from that", (rate) => {
    expect(shareOf(() => coversRate(rate))).toBeGreaterThan(size < 10 ? 0.88 : 0.925);
  });

  test.each([
    ["even", 0.5, () => random()],
    ["skewed", 0.2, () => random() ** 4],
    ["high with rare zeros", 0.855, () => 0.9 * coin(0.95)],
  ])("so does that of graded scores that are %s", (_, mean, draw) => {
    expect(shareOf(() => covers(estimateScore(sample(size, draw)), mean))).toBeGreaterThan(0.925);
  });

  test.each([0.5, 0.9])("two chains that both pass %f of the time are rarely called different", (rate) => {
    expect(shareOf(() => !covers(estimateDifference(sample(size, () => coin(rate) - coin(rate))), 0))).toBeLessThan(
      0.07,
    );
  });

  test("the interval of a difference covers it", () => {
    expect(shareOf(() => covers(estimateDifference(sample(size, () => coin(0.8) - coin(0.6))), 0.2))).toBeGreaterThan(
      0.925,
    );
  });
});

test("pairing finds a small gain on hard cases that two separate intervals would hide", () => {
  const gain = () => coin(0.08) - coin(0.01);
  expect(shareOf(() => estimateDifference(sample(200, gain)).low > 0)).toBeGreaterThan(0.85);
});

test("ten passes in ten do not prove a perfect chain", () => {
  expect(estimateScore(sampleOf(Array(10).fill(1)))).toEqual({ mean: 1, low: expect.closeTo(0.679, 3), high: 1 });
});
