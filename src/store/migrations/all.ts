import { migration as knowledge } from "./002-knowledge.js";
import { migration as replicas } from "./003-replicas.js";
import type { Migration } from "./migration.js";

export const migrations: Migration[] = [knowledge, replicas];
