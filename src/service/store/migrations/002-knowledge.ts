import type { Migration } from "./migration.js";

/**
 * Each upload is a row of `knowledge_documents`: `staged` while it is written, `live` once it is whole, and `retired`
 * until its chunks are gone. A chunk's id is its document's times 2^22 plus its position, so a document is one range of
 * every chunk table. Terms end with their base's id, so that bases share no posting list.
 */
const tables = (types: { identity: string; id: string; bytes: string; vector: string; clustered: string }) => `
  create table knowledge_bases (
    id ${types.identity},
    namespace text not null,
    name text, -- null once it is deleted
    chunk_size integer not null,
    chunk_overlap integer not null,
    embedding_model text,
    vector_source text, -- the id that the model's name stood for when the vectors were made
    dimensions integer,
    unrelated_cosine double precision, -- how alike that model finds texts that have nothing in common
    centre text, -- the mean of its vectors for those texts
    documents bigint not null default 0,
    chunks bigint not null default 0, -- with words, counts all that is indexed, live or not
    words bigint not null default 0,
    created_at bigint not null,
    unique (namespace, name)
  );
  create index knowledge_bases_deleted on knowledge_bases (id) where name is null;

  create table knowledge_documents (
    id ${types.identity},
    namespace text not null,
    base bigint not null,
    name text not null,
    state text not null,
    upload text not null unique,
    format text not null,
    bytes bigint not null,
    sha256 text not null,
    pages integer,
    chunks integer not null default 0,
    metadata text,
    warnings text,
    updated_at bigint not null
  );
  create unique index knowledge_documents_live on knowledge_documents (base, name) where state = 'live';
  create index knowledge_documents_hidden on knowledge_documents (base, id) where state <> 'live';
  create index knowledge_documents_listed on knowledge_documents (base, id);

  create table knowledge_labels (
    namespace text not null,
    label text not null, -- a digest of the base, a metadata key and one of its values
    document bigint not null,
    primary key (label, document)
  ) ${types.clustered};
  create index knowledge_labels_of_document on knowledge_labels (document);

  create table knowledge_chunks (id ${types.id}, namespace text not null, page integer, content text not null);

  -- What ranking reads of every candidate, apart from the text so that it stays in the cache.
  create table knowledge_sketches (
    namespace text not null,
    base bigint not null,
    id bigint not null,
    words integer not null,
    signs ${types.bytes}, -- a bit for each dimension: whether the unit vector is above the base's centre there
    primary key (base, id)
  ) ${types.clustered};

  create table knowledge_vectors (id ${types.id}, namespace text not null, embedding ${types.vector} not null);`;

// Vectors are plain floats, so the tables need neither extension and outlive any version of them.
export const migration: Migration = {
  version: 2,
  name: "knowledge",
  sqlite: `
    ${tables({
      identity: "integer primary key autoincrement",
      id: "integer primary key",
      bytes: "blob",
      vector: "blob",
      clustered: "without rowid",
    })}
    create virtual table knowledge_terms using fts5(
      terms, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'"
    );
    -- Merging for the sake of deletions rewrites whole segments in one commit. Ordinary merges drop them too.
    insert into knowledge_terms (knowledge_terms, rank) values ('deletemerge', 0);
    create virtual table knowledge_term_counts using fts5vocab(knowledge_terms, row);
    create virtual table knowledge_term_uses using fts5vocab(knowledge_terms, instance);`,
  postgres: `
    ${tables({
      identity: "bigint generated always as identity primary key",
      id: "bigint primary key",
      bytes: "bit varying",
      vector: "real[]",
      clustered: "",
    })}
    create table knowledge_terms (id bigint primary key, namespace text not null, terms text[] collate "C" not null)
      with (toast_tuple_target = 8160);
    create index knowledge_terms_inverted on knowledge_terms using gin (terms) with (gin_pending_list_limit = 1024);`,
};
