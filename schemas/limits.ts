import { z } from "zod";

const MiB = 1024 * 1024;
const longestTimer = 2 ** 31 - 1;

const count = (value: number, meaning: string) => z.int().positive().default(value).describe(meaning);
const duration = (value: number, meaning: string) =>
  z.int().positive().max(longestTimer).default(value).describe(meaning);
const days = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

export const limitsSchema = z.strictObject({
  request_bytes: count(4 * MiB, "A request's body"),
  document_bytes: count(32 * MiB, "A document's file, or a file that a run is given"),
  document_read_ms: duration(120_000, "Reading one document's file"),
  document_memory_bytes: count(
    1024 * MiB,
    "The memory that reading one document's file takes, judged by the growth of the whole process too",
  ),
  document_unpacked_bytes: count(128 * MiB, "What a document's file unzips to, and its text"),
  dataset_bytes: count(256 * MiB, "A data set's file"),
  json_depth: count(128, "Nesting in JSON or YAML"),
  spec_bytes: count(MiB, "A spec, as JSON"),
  openapi_bytes: count(16 * MiB, "An OpenAPI document that `operations` picks from, which a request may bring on top"),
  spec_depth: count(32, "Chains nested in a spec, with its refs counted in"),
  spec_steps: count(10_000, "Steps in a spec, with its refs counted in"),
  run_ms: duration(600_000, "A run's active time"),
  run_model_calls: count(1000, "A run's model calls"),
  run_concurrency: count(16, "A run's calls at once"),
  run_journal_bytes: count(32 * MiB, "A run's journal"),
  live_runs: count(5000, "Runs executing in one process"),
  background_runs: count(64, "Background runs executing in one process; the others wait in the queue"),
  conversation_wait_ms: duration(30_000, "A message's wait for its turn in a conversation"),
  first_token_ms: duration(120_000, "A provider's time to the first token"),
  between_tokens_ms: duration(60_000, "A provider's time between tokens"),
  provider_tries: count(3, "Tries at one model call that fails in a way that may pass"),
  outbound_ms: duration(60_000, "One outbound HTTP request or MCP call"),
  response_bytes: count(16 * MiB, "An outbound response, after decompression"),
  code_ms: duration(5000, "One `code` call"),
  code_memory_bytes: count(64 * MiB, "One `code` call's memory, with the interpreter's own. It gets 16 MiB at least"),
  command_ms: duration(60_000, "One `command` call"),
  tool_output_bytes: count(MiB, "What one `code` or `command` call gives"),
  unsent_bytes: count(MiB, "What a slow reader may leave unsent before it is dropped"),
  keep_runs_days: days(30, "How long a finished run is kept"),
  keep_undelivered_ms: duration(86_400_000, "How long a run with `store: false` waits to be fetched"),
  keep_approvals_days: days(7, "How long a run may wait for an approval or a reply"),
  webhook_ms: duration(15_000, "One try at delivering a webhook"),
  webhook_tries: count(15, "Tries at delivering a webhook"),
  webhook_retry_ms: duration(5000, "The pause after a webhook's first try, which doubles after each one"),
  takeover_ms: duration(10_000, "A replica's silence before its runs are taken from it"),
  shutdown_ms: duration(25_000, "Draining at shutdown"),
});

export type Limits = z.infer<typeof limitsSchema>;
