import type { Migration } from "./migration.js";

/**
 * A rebuild fills a second base with copies of the documents, and that base then takes the name of the one it `replaces`.
 * Everything here is added beside what is there, which replicas of the earlier release go on using.
 */
const shared = (types: { id: string; bytes: string }) => `
  alter table knowledge_bases add column index_version integer not null default 1;
  alter table knowledge_bases add column languages integer not null default 0;
  alter table knowledge_bases add column origin bigint;
  alter table knowledge_bases add column replaces bigint;
  alter table knowledge_bases add column keeps_vectors integer not null default 0;
  alter table knowledge_bases add column rebuilder text;
  alter table knowledge_bases add column rebuild_error text;
  create unique index knowledge_bases_rebuilds on knowledge_bases (replaces) where replaces is not null;

  alter table knowledge_documents add column origin bigint;
  create index knowledge_documents_in_order on knowledge_documents (base, coalesce(origin, id));

  alter table knowledge_vectors add column base bigint;

  -- The vector of a case as an example. \`kind\` is a digest of the embedding model and of the inputs that were embedded.
  create table case_vectors (
    list_id ${types.id} not null,
    position integer not null,
    kind text not null,
    namespace text not null,
    embedding ${types.bytes} not null,
    primary key (list_id, position, kind),
    foreign key (list_id, position) references cases on delete cascade
  );`;

export const migration: Migration = {
  version: 8,
  name: "search",
  sqlite: shared({ id: "text", bytes: "blob" }),
  postgres: `
    ${shared({ id: 'text collate "C"', bytes: "bytea" })}
    -- A search reads the row of every chunk that holds one of its terms, so the rows are small: a term is its hash.
    create table knowledge_postings (
      id bigint primary key,
      words integer not null,
      namespace text not null,
      repeats bigint[] not null, -- a term once for each time after its first
      terms bigint[] not null
    ) with (toast_tuple_target = 8160);
    create index knowledge_postings_inverted on knowledge_postings using gin (terms) with (gin_pending_list_limit = 256);`,
};
