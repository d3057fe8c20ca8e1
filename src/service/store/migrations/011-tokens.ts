import type { Migration } from "./migration.js";

const script = `
-- JSON: the caller's bearer tokens, by credential. The write that ends a run or a batch clears them.
alter table runs add column tokens text;
alter table batches add column tokens text;
`;

export const migration: Migration = { version: 11, name: "tokens", sqlite: script, postgres: script };
