import { configDefaults, defineConfig } from "vitest/config";

const needsPostgres = process.env.TEST_DATABASE_URL ? [] : ["**/*.postgres.test.ts"];

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: [...configDefaults.exclude, ...needsPostgres],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
