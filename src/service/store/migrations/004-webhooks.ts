import type { Migration } from "./migration.js";

const tables = (id: string) => `
-- The outbox: a row is written with the change that it reports, and deleted once it is delivered or given up.
create table webhooks (
  id text primary key,
  namespace text not null,
  run_id ${id} not null references runs on delete cascade,
  url text not null,
  credential text,
  tries integer not null default 0,
  due_at bigint not null,
  body text not null
);
create index webhooks_by_due_time on webhooks (due_at);
create index webhooks_by_run on webhooks (run_id);

create table webhook_secrets (
  namespace text primary key,
  secret text not null
);
`;

export const migration: Migration = {
  version: 4,
  name: "webhooks",
  sqlite: tables("text"),
  postgres: tables('text collate "C"'),
};
