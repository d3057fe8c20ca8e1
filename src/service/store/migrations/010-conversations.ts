import type { Migration } from "./migration.js";

const tables = (id: string, time: string) => `
-- JSON: what a message holds beside its text. An answer has the tool calls that led to it.
alter table messages add column attached text;

-- The state is JSON. The first message is only its start, for lists.
alter table conversations add column state text;
alter table conversations add column first_message text;
update conversations set first_message = (
  select substr(content, 1, 200) from messages
  where messages.namespace = conversations.namespace and conversation_id = conversations.id and thread = '' and position = 1
);

-- The idempotency keys of the messages that answered a run's questions.
create table reply_keys (
  namespace text not null,
  idempotency_key text not null,
  request_digest text not null,
  run_id ${id} not null references runs on delete cascade,
  created_at ${time} not null,
  primary key (namespace, idempotency_key)
);
create index reply_keys_by_run on reply_keys (run_id);
`;

export const migration: Migration = {
  version: 10,
  name: "conversations",
  sqlite: tables("text", "integer"),
  postgres: tables('text collate "C"', "bigint"),
};
