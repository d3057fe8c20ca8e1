import type { Migration } from "./migration.js";

const script = `
create table arcadia_objects (
  namespace text not null,
  kind text not null,
  name text not null,
  spec text not null,
  -- For an Application: the digest of the chain that it last became, which tells whether that was edited since.
  chain_digest text,
  primary key (namespace, kind, name)
)`;

export const migration: Migration = { version: 5, name: "arcadia", sqlite: script, postgres: script };
