import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/schemathesis/generated-requests.ts"], testTimeout: 30 * 60_000 },
});
