import type { Migration } from "./migration.js";

const tables = (id: string) => `
-- The keys that are made at run time. The digest is the SHA-256 of the secret, and the rights are JSON.
create table api_keys (
  id ${id} primary key,
  namespace text not null,
  digest ${id} not null unique,
  made_by text,
  -- Its maker, where that is a stored key too.
  parent_id ${id} references api_keys on delete cascade,
  user_id text,
  expires_at bigint,
  rights text not null
);
create index keys_by_age on api_keys (namespace, id);
create index keys_by_user on api_keys (namespace, user_id, id) where user_id is not null;
create index keys_by_parent on api_keys (parent_id, id) where parent_id is not null;
create index keys_by_expiry on api_keys (expires_at) where expires_at is not null;

-- One row. A replica forgets the keys that it has read when this changes.
create table key_revocations (total bigint not null);
insert into key_revocations values (0);

-- What a key with a max_cost has spent in a day (2030-01-31) or a month (2030-01). It outlasts the key, as its runs may.
create table key_spending (
  key_id ${id} not null,
  period ${id} not null,
  cost double precision not null,
  primary key (key_id, period)
);

-- A stored key's id, or the name of a key of the settings.
alter table runs add column key_id text;

-- The runs with store: false that still have their content.
create table undelivered_runs (run_id ${id} primary key references runs on delete cascade);
`;

export const migration: Migration = {
  version: 12,
  name: "keys",
  sqlite: tables("text"),
  postgres: tables('text collate "C"'),
};
