import type { Migration } from "./migration.js";

const script = (id: string) => `
-- An optimization is a row of \`batches\` too. It holds the cases, and the batches that try its candidates name it as their parent.
alter table batches add column kind text not null default 'batch';
alter table batches add column parent_id ${id};
create index batches_by_parent on batches (parent_id) where parent_id is not null;
`;

export const migration: Migration = {
  version: 14,
  name: "optimizations",
  sqlite: script("text"),
  postgres: script('text collate "C"'),
};
