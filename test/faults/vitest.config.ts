import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/faults/*.faults.ts"],
    // The faults go only to a PostgreSQL of their own.
    env: { TEST_DATABASE_URL: "" },
    reporters: "verbose",
    testTimeout: 60 * 60_000,
    fileParallelism: false,
    hookTimeout: 120_000,
  },
});
