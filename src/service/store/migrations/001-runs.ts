import type { Migration } from "./migration.js";

// Times are epoch milliseconds. JSON is stored as text: key order matters, and users send NUL.
const tables = (id: string) => `
create table chains (
  namespace text not null,
  name text not null,
  last_version integer not null,
  -- Time-ordered, for listing. A deleted chain keeps its row with none, so that its version numbers are never reused.
  change_id ${id},
  primary key (namespace, name)
);
create index chains_by_change on chains (namespace, change_id);

create table chain_versions (
  namespace text not null,
  name text not null,
  version integer not null,
  digest text not null,
  created_at bigint not null,
  deleted_at bigint,
  summary text not null,
  spec text not null,
  primary key (namespace, name, version)
);
create index deleted_chain_versions on chain_versions (deleted_at) where deleted_at is not null;

create table chain_pins (
  namespace text not null,
  name text not null,
  version integer not null,
  pinned_name text not null,
  pinned_version integer not null,
  primary key (namespace, name, version, pinned_name, pinned_version),
  foreign key (namespace, name, version) references chain_versions on delete cascade
);
create index chain_pins_by_target on chain_pins (namespace, pinned_name, pinned_version);

create table chain_aliases (
  namespace text not null,
  name text not null,
  alias text not null,
  version integer not null,
  primary key (namespace, name, alias)
);

create table conversations (
  namespace text not null,
  id text not null,
  chain_name text not null,
  -- Empty where it has no user.
  user_id text not null,
  first_run_id ${id} not null,
  created_at bigint not null,
  updated_at bigint not null,
  primary key (namespace, id)
);
create index conversations_by_age on conversations (namespace, first_run_id);
create index conversations_by_user on conversations (namespace, user_id, first_run_id);

create table messages (
  namespace text not null,
  conversation_id text not null,
  -- Empty for the conversation itself, or the name of a chain with its own memory.
  thread text not null,
  position integer not null,
  role text not null,
  run_id text not null,
  created_at bigint not null,
  content text not null,
  primary key (namespace, conversation_id, thread, position),
  foreign key (namespace, conversation_id) references conversations on delete cascade
);

create table runs (
  id ${id} primary key,
  namespace text not null,
  status text not null,
  chain_name text,
  chain_version integer,
  user_id text,
  conversation_id text,
  idempotency_key text,
  request_digest text,
  durable integer not null,
  -- Raised by each claim and each change from outside. Every write of an execution checks it.
  epoch integer not null,
  owner text,
  recoveries integer not null default 0,
  answers integer not null default 0,
  had_effects integer not null default 0,
  active_ms bigint not null default 0,
  changed_at bigint not null,
  run text not null,
  request text not null,
  trace text,
  foreign key (namespace, conversation_id) references conversations on delete cascade
);
create index runs_by_age on runs (namespace, id);
create index runs_by_chain on runs (namespace, chain_name, id);
create index runs_by_user on runs (namespace, user_id, id) where user_id is not null;
create index runs_by_conversation on runs (namespace, conversation_id, id) where conversation_id is not null;
create index queued_runs on runs (id) where status = 'queued';
create index running_runs on runs (owner) where status = 'running';
create index waiting_runs on runs (changed_at) where status = 'waiting';
create index failed_runs on runs (namespace, id) where status = 'failed';
create index cancelled_runs on runs (namespace, id) where status = 'cancelled';
create unique index runs_by_key on runs (namespace, idempotency_key) where idempotency_key is not null;
create unique index one_turn_at_a_time on runs (namespace, conversation_id)
  where conversation_id is not null and status in ('queued', 'running', 'waiting');

create table run_metadata (
  namespace text not null,
  name text not null,
  value text not null,
  run_id ${id} not null references runs on delete cascade,
  primary key (run_id, name)
);
create index runs_by_metadata on run_metadata (namespace, name, value, run_id);

create table journal (
  namespace text not null,
  run_id ${id} not null references runs on delete cascade,
  key text not null,
  entry text not null,
  primary key (run_id, key)
);
`;

export const migration: Migration = {
  version: 1,
  name: "runs",
  sqlite: tables("text"),
  postgres: tables('text collate "C"'),
};
