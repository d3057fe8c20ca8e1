import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/operation/record-release.ts"], testTimeout: 60_000 } });
