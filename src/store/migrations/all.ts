import { migration as runs } from "./001-runs.js";
import { migration as knowledge } from "./002-knowledge.js";
import { migration as replicas } from "./003-replicas.js";
import type { Migration } from "./migration.js";

export const migrations: Migration[] = [runs, knowledge, replicas];
