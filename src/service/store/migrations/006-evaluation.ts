import type { Migration } from "./migration.js";

const tables = (id: string) => `
-- A deleted data set keeps its row, so that its version numbers are never reused.
create table datasets (
  namespace text not null,
  name ${id} not null,
  last_version integer not null,
  primary key (namespace, name)
);

-- The cases of one upload, and those added to it since. One that no version refers to is garbage.
create table case_lists (
  id ${id} primary key
);

-- A version is the first \`length\` positions of a list. \`cases\` is less where some have been erased.
create table dataset_versions (
  namespace text not null,
  name ${id} not null,
  version integer not null,
  list_id ${id} not null references case_lists,
  length integer not null,
  cases integer not null,
  digest text,
  created_at bigint not null,
  primary key (namespace, name, version)
);
create index dataset_versions_by_list on dataset_versions (list_id);

create table cases (
  list_id ${id} not null references case_lists on delete cascade,
  position integer not null,
  namespace text not null,
  case_id text not null,
  user_id text,
  place text,
  data text not null,
  primary key (list_id, position)
);
create unique index cases_by_id on cases (list_id, case_id);
create index cases_by_user on cases (namespace, user_id) where user_id is not null;

create table batches (
  id ${id} primary key,
  namespace text not null,
  -- A run's statuses, or 'draft' while its cases are being written or deleted, when no caller sees it.
  status text not null,
  idempotency_key text,
  request_digest text,
  -- Raised by each claim. Every write of the replica that drives it checks it.
  epoch integer not null,
  owner text,
  started_at bigint not null,
  changed_at bigint not null,
  -- Why it ends, or has ended, before its last case.
  error text,
  tally text not null,
  request text not null
);
create index batches_by_age on batches (namespace, id);
create index batches_by_status on batches (status, changed_at);
create unique index batches_by_key on batches (namespace, idempotency_key) where idempotency_key is not null;

create table batch_cases (
  batch_id ${id} not null references batches on delete cascade,
  position integer not null,
  namespace text not null,
  case_id text not null,
  inputs_digest text not null,
  user_id text,
  state text not null default 'pending',
  worse integer not null default 0,
  -- Its runs so far, as JSON, and the latest of them.
  runs text,
  last_run_id ${id},
  baseline text,
  data text not null,
  outcome text,
  primary key (batch_id, position)
);
create index started_batch_cases on batch_cases (batch_id, position) where state = 'pending' and last_run_id is not null;
create index batch_cases_by_inputs on batch_cases (batch_id, inputs_digest);
create index batch_cases_by_id on batch_cases (batch_id, case_id);
create index batch_cases_by_user on batch_cases (namespace, user_id) where user_id is not null;

alter table runs add column batch_id ${id};
create index runs_by_batch on runs (batch_id, id) where batch_id is not null;
`;

// SQLite cannot drop a constraint, so the outbox is copied.
const sqliteOutbox = `
create table outbox (
  id text primary key,
  namespace text not null,
  run_id text references runs on delete cascade,
  url text not null,
  credential text,
  tries integer not null default 0,
  due_at bigint not null,
  body text not null,
  batch_id text references batches on delete cascade
);
insert into outbox select *, null from webhooks;
drop table webhooks;
alter table outbox rename to webhooks;
create index webhooks_by_due_time on webhooks (due_at);
create index webhooks_by_run on webhooks (run_id);
`;

const postgresOutbox = `
alter table webhooks alter column run_id drop not null;
alter table webhooks add column batch_id text collate "C" references batches on delete cascade;
`;

export const migration: Migration = {
  version: 6,
  name: "evaluation",
  sqlite: tables("text") + sqliteOutbox,
  postgres: tables('text collate "C"') + postgresOutbox,
};
