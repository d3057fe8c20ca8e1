import type { Migration } from "./migration.js";

const tables = (id: string, bytes: string) => `
-- Long texts and files, each once in its namespace. The digest is the SHA-256 of the content, in hex.
create table blobs (
  namespace text not null,
  digest ${id} not null,
  content ${bytes} not null,
  primary key (namespace, digest)
);

-- A row has one holder. A blob goes with its last hold, by the trigger below.
create table blob_holds (
  namespace text not null,
  digest ${id} not null,
  run_id ${id} references runs on delete cascade,
  conversation_id text,
  foreign key (namespace, conversation_id) references conversations on delete cascade
);
create index holds_by_blob on blob_holds (namespace, digest);
create unique index holds_by_run on blob_holds (run_id, digest) where run_id is not null;
create unique index holds_by_conversation on blob_holds (namespace, conversation_id, digest)
  where conversation_id is not null;

-- A long message has an empty content, and the digest of its text as a JSON string without the quotes.
alter table messages add column digest ${id};

-- The size of a waiting run's \`waiting_for\`, where that is too long to stand in its row.
alter table runs add column question_bytes integer;
`;

const ofBlob = "namespace = old.namespace and digest = old.digest";
const dropUnheld = `delete from blobs where ${ofBlob} and not exists (select 1 from blob_holds where ${ofBlob});`;

export const migration: Migration = {
  version: 9,
  name: "blobs",
  sqlite: `${tables("text", "blob")}
    create trigger drop_unheld_blob after delete on blob_holds begin ${dropUnheld} end;`,
  // Whoever adds a hold locks the blob first, so with the lock this sees every hold that there will be.
  postgres: `${tables('text collate "C"', "bytea")}
    create function drop_unheld_blob() returns trigger language plpgsql as $$
    begin
      perform from blobs where ${ofBlob} for update;
      ${dropUnheld}
      return null;
    end $$;
    create trigger drop_unheld_blob after delete on blob_holds for each row execute function drop_unheld_blob();`,
};
