import type { Migration } from "./migration.js";

const script = `
-- JSON: what a message holds beside its text. An answer has the tool calls that led to it.
alter table messages add column attached text;
`;

export const migration: Migration = { version: 10, name: "messages", sqlite: script, postgres: script };
