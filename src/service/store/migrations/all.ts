import { migration as runs } from "./001-runs.js";
import { migration as knowledge } from "./002-knowledge.js";
import { migration as replicas } from "./003-replicas.js";
import { migration as webhooks } from "./004-webhooks.js";
import { migration as arcadia } from "./005-arcadia.js";
import { migration as evaluation } from "./006-evaluation.js";
import { migration as queues } from "./007-queues.js";
import { migration as search } from "./008-search.js";
import { migration as blobs } from "./009-blobs.js";
import { migration as conversations } from "./010-conversations.js";
import { migration as tokens } from "./011-tokens.js";
import { migration as keys } from "./012-keys.js";
import { migration as files } from "./013-files.js";
import { migration as optimizations } from "./014-optimizations.js";
import { migration as production } from "./015-production.js";
import { migration as replacedTurns } from "./016-replaced-turns.js";
import type { Migration } from "./migration.js";

export const migrations: Migration[] = [
  runs,
  knowledge,
  replicas,
  webhooks,
  arcadia,
  evaluation,
  queues,
  search,
  blobs,
  conversations,
  tokens,
  keys,
  files,
  optimizations,
  production,
  replacedTurns,
];
