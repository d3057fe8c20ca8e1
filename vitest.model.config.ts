import { defineConfig } from "vitest/config";

// One file at a time: each loads a real model, and wants the cores to itself.
export default defineConfig({
  test: { include: ["test/model/*.model.ts"], fileParallelism: false, testTimeout: 300_000, hookTimeout: 300_000 },
});
