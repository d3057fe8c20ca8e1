/** The options of a seeded property. `npm run test:fuzz` multiplies the count, and `FUZZ_SEED` picks other inputs. */
export const tries = (count) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_SCALE ?? 1),
});
