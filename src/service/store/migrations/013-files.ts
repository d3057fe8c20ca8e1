import type { Migration } from "./migration.js";

const tables = (id: string, bytes: string) => `
-- A file's blob is empty, and its digest is "file:" and the SHA-256. Its content is here, so that no row is large.
create table file_pieces (
  namespace text not null,
  digest ${id} not null,
  position integer not null,
  content ${bytes} not null,
  primary key (namespace, digest, position),
  foreign key (namespace, digest) references blobs on delete cascade
);

-- An upload lasts as long as its blob.
create table files (
  id ${id} primary key,
  namespace text not null,
  digest ${id} not null,
  user_id text,
  -- The conversation whose next message it goes with.
  conversation_id text,
  name text,
  media_type text not null,
  bytes integer not null,
  damage text,
  foreign key (namespace, digest) references blobs on delete cascade
);
create index files_by_blob on files (namespace, digest);
create index files_by_conversation on files (namespace, conversation_id) where conversation_id is not null;
create index files_by_user on files (namespace, user_id) where user_id is not null;

-- An upload holds its own blob for a day, or until something else does.
alter table blob_holds add column file_id ${id};
create index holds_by_file on blob_holds (file_id) where file_id is not null;

-- A data set's list of cases, and a batch, hold the files that their cases name, for the user whose case it is.
alter table blob_holds add column list_id ${id} references case_lists on delete cascade;
alter table blob_holds add column batch_id ${id} references batches on delete cascade;
alter table blob_holds add column case_user text;
create index holds_by_case_user on blob_holds (namespace, case_user) where case_user is not null;
create unique index holds_by_list on blob_holds (list_id, digest, coalesce(case_user, '')) where list_id is not null;
create unique index holds_by_batch on blob_holds (batch_id, digest, coalesce(case_user, '')) where batch_id is not null;
`;

export const migration: Migration = {
  version: 13,
  name: "files",
  sqlite: tables("text", "blob"),
  postgres: tables('text collate "C"', "bytea"),
};
