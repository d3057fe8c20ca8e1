import type { Migration } from "./migration.js";

const tables = (sorted: string, serial: string) => `
alter table chain_aliases add column canary_version integer;
alter table chain_aliases add column canary_percent double precision;

-- The usage is JSON, and is set when the run comes to rest. The feedback is JSON too, and has the score.
alter table runs add column usage text;
alter table runs add column score double precision;
alter table runs add column feedback text;
create index scored_runs on runs (namespace, id, score) where score is not null;

-- What has happened to runs and is not in the totals yet. The triggers below write it, in the run's own commit.
create table usage_changes (
  id ${serial} primary key,
  namespace text not null,
  user_id text,
  usage text not null,
  score double precision,
  old_usage text,
  old_score double precision
);

-- The id is a digest of what the row's runs have in common. The totals are JSON.
create table usage_totals (
  id ${sorted} primary key,
  namespace text not null,
  level text not null,
  owner ${sorted} not null,
  day integer not null,
  chain_name text,
  key_id text,
  totals text not null
);
create index usage_by_owner on usage_totals (namespace, level, owner, day);

-- One row. Each change of the totals raises the revision. Runs that are older than the totals are counted bit by bit.
create table usage_state (revision bigint not null, uncounted_up_to ${sorted});
insert into usage_state select 0, max(id) from runs;
`;

const noteChange = (old: string) => `
  insert into usage_changes (namespace, user_id, usage, score, old_usage, old_score)
  values (new.namespace, new.user_id, new.usage, new.score, ${old});`;

const triggers = (onInsert: string, onUpdate: string) => `
create trigger count_new_run after insert on runs
  for each row when (new.usage is not null) ${onInsert};
create trigger count_changed_run after update of usage, score on runs
  for each row when (new.usage is not null) ${onUpdate};`;

const [noteNew, noteChanged] = [noteChange("null, null"), noteChange("old.usage, old.score")];

export const migration: Migration = {
  version: 15,
  name: "production",
  sqlite: tables("text", "integer") + triggers(`begin ${noteNew} end`, `begin ${noteChanged} end`),
  // In a trigger on insert, the fields of `old` are null.
  postgres: `${tables('text collate "C"', "bigserial")}
    create function count_run() returns trigger language plpgsql as $$ begin ${noteChanged} return null; end $$;
    ${triggers("execute function count_run()", "execute function count_run()")}`,
};
