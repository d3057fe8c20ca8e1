import { defineConfig } from "vitest/config";

// One file at a time: each starts a browser.
export default defineConfig({
  test: {
    include: ["test/console/*.browser.ts"],
    fileParallelism: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000 } },
  },
});
