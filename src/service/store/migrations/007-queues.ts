import type { Migration } from "./migration.js";

const script = `
-- Why a queued run cannot be executed, and a digest of the settings under which that was found.
alter table runs add column hold text;
alter table runs add column held_under text;
create index queued_runs_by_namespace on runs (namespace, id) where status = 'queued' and hold is null;
create index held_runs on runs (held_under) where status = 'queued' and held_under is not null;

drop index webhooks_by_due_time;
create index webhooks_by_namespace on webhooks (namespace, due_at);
`;

export const migration: Migration = { version: 7, name: "queues", sqlite: script, postgres: script };
