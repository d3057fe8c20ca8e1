import type { Migration } from "./migration.js";

export const migration: Migration = {
  version: 3,
  name: "replicas",
  sqlite: "",
  postgres: `
    create table replicas (
      id text primary key,
      seen_at timestamptz not null,
      in_touch_since timestamptz not null
    )`,
};
