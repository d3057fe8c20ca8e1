import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/clients/clients.ts"], testTimeout: 900_000, hookTimeout: 60_000 },
});
