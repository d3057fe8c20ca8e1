import { expect, it } from "vitest";
import { postgresIndex } from "../../src/service/store/knowledge/postgres-index.js";

it("says what to do where pgvector is missing, and uses it once it is there", async () => {
  let extension: { home: string } | undefined;
  const index = postgresIndex({ get: async () => extension, all: () => Promise.reject(new Error("not available")) });
  await expect(index.requireVectors()).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringMatching(/create extension vector.*"none"/),
  });
  extension = { home: "extensions" };
  await index.requireVectors();
  expect(index.cosine(Float32Array.of(1)).sql).toContain("extensions.cosine_distance");
});
