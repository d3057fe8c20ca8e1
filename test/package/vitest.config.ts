import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/package/installed.ts"], testTimeout: 60_000, hookTimeout: 600_000 },
});
