import type { Migration } from "./migration.js";

const tables = `
-- Set on a message that an edit or a new answer has replaced: the last position that its thread had then. The row stays,
-- since the traces of the runs that read it refer to it.
alter table messages add column replaced_at integer;
`;

export const migration: Migration = { version: 16, name: "replaced turns", sqlite: tables, postgres: tables };
