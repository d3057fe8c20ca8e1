pragma foreign_keys = off;
CREATE TABLE probe (id integer primary key, nonce integer, padding blob);
CREATE TABLE migrations (version integer primary key, name text not null);
CREATE TABLE chains (
  namespace text not null,
  name text not null,
  last_version integer not null,
  -- Time-ordered, for listing. A deleted chain keeps its row with none, so that its version numbers are never reused.
  change_id text,
  primary key (namespace, name)
);
CREATE TABLE chain_versions (
  namespace text not null,
  name text not null,
  version integer not null,
  digest text not null,
  created_at bigint not null,
  deleted_at bigint,
  summary text not null,
  spec text not null,
  primary key (namespace, name, version)
);
CREATE TABLE chain_pins (
  namespace text not null,
  name text not null,
  version integer not null,
  pinned_name text not null,
  pinned_version integer not null,
  primary key (namespace, name, version, pinned_name, pinned_version),
  foreign key (namespace, name, version) references chain_versions on delete cascade
);
CREATE TABLE chain_aliases (
  namespace text not null,
  name text not null,
  alias text not null,
  version integer not null, canary_version integer, canary_percent double precision,
  primary key (namespace, name, alias)
);
CREATE TABLE conversations (
  namespace text not null,
  id text not null,
  chain_name text not null,
  -- Empty where it has no user.
  user_id text not null,
  first_run_id text not null,
  created_at bigint not null,
  updated_at bigint not null, state text, first_message text,
  primary key (namespace, id)
);
CREATE TABLE messages (
  namespace text not null,
  conversation_id text not null,
  -- Empty for the conversation itself, or the name of a chain with its own memory.
  thread text not null,
  position integer not null,
  role text not null,
  run_id text not null,
  created_at bigint not null,
  content text not null, digest text, attached text, replaced_at integer,
  primary key (namespace, conversation_id, thread, position),
  foreign key (namespace, conversation_id) references conversations on delete cascade
);
CREATE TABLE runs (
  id text primary key,
  namespace text not null,
  status text not null,
  chain_name text,
  chain_version integer,
  user_id text,
  conversation_id text,
  idempotency_key text,
  request_digest text,
  durable integer not null,
  -- Raised by each claim and each change from outside. Every write of an execution checks it.
  epoch integer not null,
  owner text,
  recoveries integer not null default 0,
  answers integer not null default 0,
  had_effects integer not null default 0,
  active_ms bigint not null default 0,
  changed_at bigint not null,
  run text not null,
  request text not null,
  trace text, batch_id text, hold text, held_under text, question_bytes integer, tokens text, key_id text, usage text, score double precision, feedback text,
  foreign key (namespace, conversation_id) references conversations on delete cascade
);
CREATE TABLE run_metadata (
  namespace text not null,
  name text not null,
  value text not null,
  run_id text not null references runs on delete cascade,
  primary key (run_id, name)
);
CREATE TABLE journal (
  namespace text not null,
  run_id text not null references runs on delete cascade,
  key text not null,
  entry text not null,
  primary key (run_id, key)
);
CREATE TABLE knowledge_bases (
    id integer primary key autoincrement,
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
    created_at bigint not null, index_version integer not null default 1, languages integer not null default 0, origin bigint, replaces bigint, keeps_vectors integer not null default 0, rebuilder text, rebuild_error text,
    unique (namespace, name)
  );
CREATE TABLE knowledge_documents (
    id integer primary key autoincrement,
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
  , origin bigint);
CREATE TABLE knowledge_labels (
    namespace text not null,
    label text not null, -- a digest of the base, a metadata key and one of its values
    document bigint not null,
    primary key (label, document)
  ) without rowid;
CREATE TABLE knowledge_chunks (id integer primary key, namespace text not null, page integer, content text not null);
CREATE TABLE knowledge_sketches (
    namespace text not null,
    base bigint not null,
    id bigint not null,
    words integer not null,
    signs blob, -- a bit for each dimension: whether the unit vector is above the base's centre there
    primary key (base, id)
  ) without rowid;
CREATE TABLE knowledge_vectors (id integer primary key, namespace text not null, embedding blob not null, base bigint);
CREATE TABLE webhook_secrets (
  namespace text primary key,
  secret text not null
);
CREATE TABLE arcadia_objects (
  namespace text not null,
  kind text not null,
  name text not null,
  spec text not null,
  -- For an Application: the digest of the chain that it last became, which tells whether that was edited since.
  chain_digest text,
  primary key (namespace, kind, name)
);
CREATE TABLE datasets (
  namespace text not null,
  name text not null,
  last_version integer not null,
  primary key (namespace, name)
);
CREATE TABLE case_lists (
  id text primary key
);
CREATE TABLE dataset_versions (
  namespace text not null,
  name text not null,
  version integer not null,
  list_id text not null references case_lists,
  length integer not null,
  cases integer not null,
  digest text,
  created_at bigint not null,
  primary key (namespace, name, version)
);
CREATE TABLE cases (
  list_id text not null references case_lists on delete cascade,
  position integer not null,
  namespace text not null,
  case_id text not null,
  user_id text,
  place text,
  data text not null,
  primary key (list_id, position)
);
CREATE TABLE batches (
  id text primary key,
  namespace text not null,
  -- A run's statuses, or 'draft' while its cases are being written or deleted, when no caller sees it.
  status text not null,
  idempotency_key text,
  request_digest text,
  -- Raised by each claim. Every write of the replica that drives it checks it.
  epoch integer not null,
  owner text,
  started_at bigint not null,
  changed_at bigint not null,
  -- Why it ends, or has ended, before its last case.
  error text,
  tally text not null,
  request text not null
, tokens text, kind text not null default 'batch', parent_id text);
CREATE TABLE batch_cases (
  batch_id text not null references batches on delete cascade,
  position integer not null,
  namespace text not null,
  case_id text not null,
  inputs_digest text not null,
  user_id text,
  state text not null default 'pending',
  worse integer not null default 0,
  -- Its runs so far, as JSON, and the latest of them.
  runs text,
  last_run_id text,
  baseline text,
  data text not null,
  outcome text,
  primary key (batch_id, position)
);
CREATE TABLE "webhooks" (
  id text primary key,
  namespace text not null,
  run_id text references runs on delete cascade,
  url text not null,
  credential text,
  tries integer not null default 0,
  due_at bigint not null,
  body text not null,
  batch_id text references batches on delete cascade
);
CREATE TABLE case_vectors (
    list_id text not null,
    position integer not null,
    kind text not null,
    namespace text not null,
    embedding blob not null,
    primary key (list_id, position, kind),
    foreign key (list_id, position) references cases on delete cascade
  );
CREATE TABLE blobs (
  namespace text not null,
  digest text not null,
  content blob not null,
  primary key (namespace, digest)
);
CREATE TABLE blob_holds (
  namespace text not null,
  digest text not null,
  run_id text references runs on delete cascade,
  conversation_id text, file_id text, list_id text references case_lists on delete cascade, batch_id text references batches on delete cascade, case_user text,
  foreign key (namespace, conversation_id) references conversations on delete cascade
);
CREATE TABLE reply_keys (
  namespace text not null,
  idempotency_key text not null,
  request_digest text not null,
  run_id text not null references runs on delete cascade,
  created_at integer not null,
  primary key (namespace, idempotency_key)
);
CREATE TABLE api_keys (
  id text primary key,
  namespace text not null,
  digest text not null unique,
  made_by text,
  -- Its maker, where that is a stored key too.
  parent_id text references api_keys on delete cascade,
  user_id text,
  expires_at bigint,
  rights text not null
);
CREATE TABLE key_revocations (total bigint not null);
CREATE TABLE key_spending (
  key_id text not null,
  period text not null,
  cost double precision not null,
  primary key (key_id, period)
);
CREATE TABLE undelivered_runs (run_id text primary key references runs on delete cascade);
CREATE TABLE file_pieces (
  namespace text not null,
  digest text not null,
  position integer not null,
  content blob not null,
  primary key (namespace, digest, position),
  foreign key (namespace, digest) references blobs on delete cascade
);
CREATE TABLE files (
  id text primary key,
  namespace text not null,
  digest text not null,
  user_id text,
  -- The conversation whose next message it goes with.
  conversation_id text,
  name text,
  media_type text not null,
  bytes integer not null,
  damage text,
  foreign key (namespace, digest) references blobs on delete cascade
);
CREATE TABLE usage_changes (
  id integer primary key,
  namespace text not null,
  user_id text,
  usage text not null,
  score double precision,
  old_usage text,
  old_score double precision
);
CREATE TABLE usage_totals (
  id text primary key,
  namespace text not null,
  level text not null,
  owner text not null,
  day integer not null,
  chain_name text,
  key_id text,
  totals text not null
);
CREATE TABLE usage_state (revision bigint not null, uncounted_up_to text);
CREATE INDEX chains_by_change on chains (namespace, change_id);
CREATE INDEX deleted_chain_versions on chain_versions (deleted_at) where deleted_at is not null;
CREATE INDEX chain_pins_by_target on chain_pins (namespace, pinned_name, pinned_version);
CREATE INDEX conversations_by_age on conversations (namespace, first_run_id);
CREATE INDEX conversations_by_user on conversations (namespace, user_id, first_run_id);
CREATE INDEX runs_by_age on runs (namespace, id);
CREATE INDEX runs_by_chain on runs (namespace, chain_name, id);
CREATE INDEX runs_by_user on runs (namespace, user_id, id) where user_id is not null;
CREATE INDEX runs_by_conversation on runs (namespace, conversation_id, id) where conversation_id is not null;
CREATE INDEX queued_runs on runs (id) where status = 'queued';
CREATE INDEX running_runs on runs (owner) where status = 'running';
CREATE INDEX waiting_runs on runs (changed_at) where status = 'waiting';
CREATE INDEX failed_runs on runs (namespace, id) where status = 'failed';
CREATE INDEX cancelled_runs on runs (namespace, id) where status = 'cancelled';
CREATE UNIQUE INDEX runs_by_key on runs (namespace, idempotency_key) where idempotency_key is not null;
CREATE UNIQUE INDEX one_turn_at_a_time on runs (namespace, conversation_id)
  where conversation_id is not null and status in ('queued', 'running', 'waiting');
CREATE INDEX runs_by_metadata on run_metadata (namespace, name, value, run_id);
CREATE INDEX knowledge_bases_deleted on knowledge_bases (id) where name is null;
CREATE UNIQUE INDEX knowledge_documents_live on knowledge_documents (base, name) where state = 'live';
CREATE INDEX knowledge_documents_hidden on knowledge_documents (base, id) where state <> 'live';
CREATE INDEX knowledge_documents_listed on knowledge_documents (base, id);
CREATE INDEX knowledge_labels_of_document on knowledge_labels (document);
CREATE INDEX dataset_versions_by_list on dataset_versions (list_id);
CREATE UNIQUE INDEX cases_by_id on cases (list_id, case_id);
CREATE INDEX cases_by_user on cases (namespace, user_id) where user_id is not null;
CREATE INDEX batches_by_age on batches (namespace, id);
CREATE INDEX batches_by_status on batches (status, changed_at);
CREATE UNIQUE INDEX batches_by_key on batches (namespace, idempotency_key) where idempotency_key is not null;
CREATE INDEX started_batch_cases on batch_cases (batch_id, position) where state = 'pending' and last_run_id is not null;
CREATE INDEX batch_cases_by_inputs on batch_cases (batch_id, inputs_digest);
CREATE INDEX batch_cases_by_id on batch_cases (batch_id, case_id);
CREATE INDEX batch_cases_by_user on batch_cases (namespace, user_id) where user_id is not null;
CREATE INDEX runs_by_batch on runs (batch_id, id) where batch_id is not null;
CREATE INDEX webhooks_by_run on webhooks (run_id);
CREATE INDEX queued_runs_by_namespace on runs (namespace, id) where status = 'queued' and hold is null;
CREATE INDEX held_runs on runs (held_under) where status = 'queued' and held_under is not null;
CREATE INDEX webhooks_by_namespace on webhooks (namespace, due_at);
CREATE UNIQUE INDEX knowledge_bases_rebuilds on knowledge_bases (replaces) where replaces is not null;
CREATE INDEX knowledge_documents_in_order on knowledge_documents (base, coalesce(origin, id));
CREATE INDEX holds_by_blob on blob_holds (namespace, digest);
CREATE UNIQUE INDEX holds_by_run on blob_holds (run_id, digest) where run_id is not null;
CREATE UNIQUE INDEX holds_by_conversation on blob_holds (namespace, conversation_id, digest)
  where conversation_id is not null;
CREATE INDEX reply_keys_by_run on reply_keys (run_id);
CREATE INDEX keys_by_age on api_keys (namespace, id);
CREATE INDEX keys_by_user on api_keys (namespace, user_id, id) where user_id is not null;
CREATE INDEX keys_by_parent on api_keys (parent_id, id) where parent_id is not null;
CREATE INDEX keys_by_expiry on api_keys (expires_at) where expires_at is not null;
CREATE INDEX files_by_blob on files (namespace, digest);
CREATE INDEX files_by_conversation on files (namespace, conversation_id) where conversation_id is not null;
CREATE INDEX files_by_user on files (namespace, user_id) where user_id is not null;
CREATE INDEX holds_by_file on blob_holds (file_id) where file_id is not null;
CREATE INDEX holds_by_case_user on blob_holds (namespace, case_user) where case_user is not null;
CREATE UNIQUE INDEX holds_by_list on blob_holds (list_id, digest, coalesce(case_user, '')) where list_id is not null;
CREATE UNIQUE INDEX holds_by_batch on blob_holds (batch_id, digest, coalesce(case_user, '')) where batch_id is not null;
CREATE INDEX batches_by_parent on batches (parent_id) where parent_id is not null;
CREATE INDEX scored_runs on runs (namespace, id, score) where score is not null;
CREATE INDEX usage_by_owner on usage_totals (namespace, level, owner, day);
CREATE VIRTUAL TABLE knowledge_terms using fts5(
      terms, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'"
    );
CREATE VIRTUAL TABLE knowledge_term_counts using fts5vocab(knowledge_terms, row);
CREATE VIRTUAL TABLE knowledge_term_uses using fts5vocab(knowledge_terms, instance);
CREATE TRIGGER drop_unheld_blob after delete on blob_holds begin delete from blobs where namespace = old.namespace and digest = old.digest and not exists (select 1 from blob_holds where namespace = old.namespace and digest = old.digest); end;
CREATE TRIGGER count_new_run after insert on runs
  for each row when (new.usage is not null) begin 
  insert into usage_changes (namespace, user_id, usage, score, old_usage, old_score)
  values (new.namespace, new.user_id, new.usage, new.score, null, null); end;
CREATE TRIGGER count_changed_run after update of usage, score on runs
  for each row when (new.usage is not null) begin 
  insert into usage_changes (namespace, user_id, usage, score, old_usage, old_score)
  values (new.namespace, new.user_id, new.usage, new.score, old.usage, old.score); end;
insert into migrations values (1, 'runs');
insert into migrations values (2, 'knowledge');
insert into migrations values (3, 'replicas');
insert into migrations values (4, 'webhooks');
insert into migrations values (5, 'arcadia');
insert into migrations values (6, 'evaluation');
insert into migrations values (7, 'queues');
insert into migrations values (8, 'search');
insert into migrations values (9, 'blobs');
insert into migrations values (10, 'conversations');
insert into migrations values (11, 'tokens');
insert into migrations values (12, 'keys');
insert into migrations values (13, 'files');
insert into migrations values (14, 'optimizations');
insert into migrations values (15, 'production');
insert into migrations values (16, 'replaced turns');
insert into chains values ('default', 'greet', 2, '01a2adba-2736-734b-a468-2dfcd29670e7');
insert into chains values ('default', 'pinned', 1, '01a2adba-26fe-765f-b1aa-3eee4ed81a8e');
insert into chains values ('default', 'talk', 1, '01a2adba-27ba-7788-9722-caa5b79899ec');
insert into chains values ('default', 'refund', 1, '01a2adba-2869-764f-9ce4-e9a90e581ecc');
insert into chains values ('default', 'order', 1, '01a2adba-28ab-7642-a558-ab4b089e9f90');
insert into chains values ('default', 'imported', 1, '01a2adba-2acd-7456-9e85-8a371701038e');
insert into chain_versions values ('default', 'greet', 1, 'sha256:cc6d7a09eaf07a842fc954f799345cdc60ba6e3cad5565dc580111f9bfc33dbb', 1798210987446, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Hello {{name}}"}}');
insert into chain_versions values ('default', 'pinned', 1, 'sha256:c632e1ae5c5aab3bb59098772213a9c2e8d32952e48855109e80aaae1d123cd2', 1798210987774, NULL, '{"type":"ref","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"ref","chain":"greet@1"}');
insert into chain_versions values ('default', 'greet', 2, 'sha256:76476325b87c74d2dea1c394a9e924ad4f4d61bfea04ad81fd1d094c72b852c3', 1798210987830, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Goodbye {{name}}"}}');
insert into chain_versions values ('default', 'talk', 1, 'sha256:d9fdcd81e7f41ba516ec8764fdd489541eef07b7ebc1c5c4943fda4826fad30c', 1798210987962, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","memory":{},"steps":[{"type":"llm","name":"scribe","memory":{"scope":"own"}}]}');
insert into chain_versions values ('default', 'refund', 1, 'sha256:c7e107b4aaccb8e4e30c5eff4074a28fe4c45cd7efdd9755d97cd0516c96b664', 1798210988137, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{},"status":{"type":"integer"}},"required":["output","status"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/reserve","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"},{"type":"approval","message":"Pay {{input}}?"},{"type":"http","method":"POST","url":"/pay","credential":"shop","body":{"note":"{{input}}"}}]}');
insert into chain_versions values ('default', 'order', 1, 'sha256:01c61546faa93c25cb61b445e4bd5489500c117d9fea55b7798459d7e12e53b6', 1798210988179, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/order","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"}]}');
insert into chain_versions values ('default', 'imported', 1, 'sha256:31f404ba85812442daf2b07a19e4c8b31f2fd806238e7e136e0247854f907fd4', 1798210988749, NULL, '{"type":"llm","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"llm","temperature":0.2,"max_tokens":2048,"memory":{"window":5}}');
insert into chain_pins values ('default', 'pinned', 1, 'greet', 1);
insert into chain_aliases values ('default', 'greet', 'live', 1, NULL, NULL);
insert into conversations values ('default', '01a2adba-356d-774a-a63c-e99c15f15f72', 'talk', 'ada', '01a2adba-357b-7388-bf6e-bd8bff57d492', 1798210991483, 1798210991487, NULL, 'I am Ada');
insert into messages values ('default', '01a2adba-356d-774a-a63c-e99c15f15f72', '', 1, 'user', '01a2adba-357b-7388-bf6e-bd8bff57d492', 1798210992350, 'I am Ada', NULL, NULL, NULL);
insert into messages values ('default', '01a2adba-356d-774a-a63c-e99c15f15f72', '', 2, 'assistant', '01a2adba-357b-7388-bf6e-bd8bff57d492', 1798210992350, 'Hello Ada', NULL, NULL, NULL);
insert into messages values ('default', '01a2adba-356d-774a-a63c-e99c15f15f72', 'scribe', 1, 'user', '01a2adba-357b-7388-bf6e-bd8bff57d492', 1798210992350, 'I am Ada', NULL, NULL, NULL);
insert into messages values ('default', '01a2adba-356d-774a-a63c-e99c15f15f72', 'scribe', 2, 'assistant', '01a2adba-357b-7388-bf6e-bd8bff57d492', 1798210992350, 'Hello Ada', NULL, NULL, NULL);
insert into runs values ('01a2adba-357b-7388-bf6e-bd8bff57d492', 'default', 'succeeded', 'talk', 1, 'ada', '01a2adba-356d-774a-a63c-e99c15f15f72', NULL, NULL, 0, 2, NULL, 0, 0, 0, 0, 1798210992355, '{"id":"01a2adba-357b-7388-bf6e-bd8bff57d492","chain":{"name":"talk","version":1},"status":"succeeded","conversation_id":"01a2adba-356d-774a-a63c-e99c15f15f72","user":"ada","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T15:03:11.483Z","text":"Hello Ada","outputs":{"output":"Hello Ada"},"finished_at":"2026-12-25T15:03:12.349Z"}', '{"inputs":{"input":"I am Ada"},"message":"I am Ada","origin":{"request_id":"dc970185-c"}}', 'v2{"epoch":1,"entries":[{"key":"/0/@0","type":"model","request":{"messages":[{"role":"user","content":"I am Ada"}]},"started_at":1798210991567,"model":{"name":"scripted","id":"scripted"},"reply":{"text":"Hello Ada","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":79}],"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798210991526,"duration_ms":822,"opened":1,"closed":4},{"key":"/0","path":"/scribe","type":"llm","pointer":"/steps/0","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798210991538,"duration_ms":809,"opened":2,"closed":3}],"read":[["",0,0],["scribe",0,0]]}', NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"chain":"talk","version":1,"ms":844,"models":[["scripted",[1,10,5]]]}', NULL, NULL);
insert into runs values ('01a2adba-3981-7488-97c9-859c8ba4ae17', 'default', 'succeeded', NULL, NULL, NULL, NULL, 'once', '2ff23ccb9a5f5144f4fa89251479aa026f5687f0a147b107a118cbfac9c4be56', 1, 2, NULL, 0, 0, 0, 25, 1798210992571, '{"id":"01a2adba-3981-7488-97c9-859c8ba4ae17","status":"succeeded","metadata":{"ticket":"7"},"usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T15:03:12.513Z","text":"Nul \u0000 and ''quotes'' ; 😀","outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"finished_at":"2026-12-25T15:03:12.571Z"}', '{"inputs":{"input":"Odd text"},"spec":{"type":"llm"},"origin":{"request_id":"dc970185-d"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"ms":40,"models":[["scripted",[1,10,5]]]}', NULL, NULL);
insert into runs values ('01a2adba-39f5-76ae-948e-24e7319f4f02', 'default', 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798210992634, '{"id":"01a2adba-39f5-76ae-948e-24e7319f4f02","status":"failed","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:03:12.629Z","error":{"code":"chain_failed","message":"No.","path":"/"},"finished_at":"2026-12-25T15:03:12.634Z"}', '{"inputs":{},"spec":{"type":"fail","message":"No."},"origin":{"request_id":"dc970185-e"}}', 'v2{"epoch":1,"entries":[],"steps":[{"key":"","path":"/","type":"fail","pointer":"","status":"failed","inputs":{},"error":{"code":"chain_failed","message":"No.","path":"/"},"started_at":1798210992630,"duration_ms":3,"opened":1,"closed":2}]}', NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"failed":true,"ms":5,"models":[]}', NULL, NULL);
insert into runs values ('01a2adba-3a3c-761f-a036-1393c8352415', 'default', 'waiting', 'refund', 1, NULL, NULL, NULL, NULL, 1, 1, NULL, 0, 0, 1, 180, 1798210992880, '{"id":"01a2adba-3a3c-761f-a036-1393c8352415","chain":{"name":"refund","version":1},"status":"waiting","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T15:03:12.700Z","had_effects":true,"waiting_for":[{"id":"7b70e1d2727f8458","type":"approval","path":"/2","message":"Pay twenty?","outputs":{}}]}', '{"inputs":{"input":"order 7"},"origin":{"request_id":"dc970185-f"}}', NULL, NULL, NULL, NULL, 0, NULL, NULL, '{"day":20812,"chain":"refund","version":1,"models":[["scripted",[1,10,5]]]}', NULL, NULL);
insert into runs values ('01a2adba-3b1b-777f-a008-508e15b08487', 'default', 'running', 'order', 1, NULL, NULL, NULL, NULL, 1, 1, 'c38c0d78-f586-4239-be34-19f7cdabc9f0', 0, 0, 1, 58, 1798210992946, '{"id":"01a2adba-3b1b-777f-a008-508e15b08487","chain":{"name":"order","version":1},"status":"queued","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:03:12.923Z"}', '{"inputs":{"input":"a lamp"},"origin":{"request_id":"dc970185-g"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
insert into runs values ('01a2adba-3bc5-77db-8315-3a6313c49cd5', 'default', 'succeeded', 'greet', 2, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798210993095, '{"id":"01a2adba-3bc5-77db-8315-3a6313c49cd5","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:03:13.093Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T15:03:13.094Z"}', '{"inputs":{"name":"Bo"},"webhook":{"url":"http://API_HOST/hook"},"origin":{"request_id":"dc970185-h"}}', 'v2{"epoch":1,"entries":[],"steps":[{"key":"","path":"/","type":"transform","pointer":"","status":"succeeded","inputs":{"name":"Bo"},"outputs":{"output":"Goodbye Bo"},"started_at":1798210993094,"duration_ms":0,"opened":1,"closed":2}]}', NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"chain":"greet","version":2,"ms":1,"models":[]}', NULL, NULL);
insert into run_metadata values ('default', 'ticket', '7', '01a2adba-3981-7488-97c9-859c8ba4ae17');
insert into journal values ('default', '01a2adba-3981-7488-97c9-859c8ba4ae17', '#0000001.0000001', 'v2{"entries":[{"key":"/@0","type":"model","request":{"messages":[{"role":"user","content":"Odd text"}]},"started_at":1798210992532,"model":{"name":"scripted","id":"scripted"},"reply":{"text":"Nul \u0000 and ''quotes'' ; 😀","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":23}]}');
insert into journal values ('default', '01a2adba-3981-7488-97c9-859c8ba4ae17', '#0000001.0000002', 'v2{"epoch":1,"entries":[],"steps":[{"key":"","path":"/","type":"llm","pointer":"","status":"succeeded","inputs":{"input":"Odd text"},"outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"started_at":1798210992531,"duration_ms":40,"opened":1,"closed":2}]}');
insert into journal values ('default', '01a2adba-3a3c-761f-a036-1393c8352415', '#0000001.0000001', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798210992703,"unsafe":{"place":"/0","purpose":""}}]}');
insert into journal values ('default', '01a2adba-3a3c-761f-a036-1393c8352415', '#0000001.0000002', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798210992719,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":120}]}');
insert into journal values ('default', '01a2adba-3a3c-761f-a036-1393c8352415', '#0000001.0000003', 'v2{"epoch":1,"entries":[{"key":"/1/@0","type":"model","request":{"messages":[{"role":"user","content":"{\"ok\":true}"}]},"started_at":1798210992862,"model":{"name":"scripted","id":"scripted"},"reply":{"text":"twenty","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":12},{"key":"/2/@0","type":"approval","request":{"path":"/2","message":"Pay twenty?","outputs":{}},"started_at":1798210992875}],"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"waiting","inputs":{"input":"order 7"},"started_at":1798210992701,"duration_ms":175,"opened":1,"closed":8},{"key":"/0","path":"/0","type":"http","pointer":"/steps/0","status":"succeeded","inputs":{"input":"order 7"},"outputs":{"output":{"ok":true},"status":200},"started_at":1798210992701,"duration_ms":160,"opened":2,"closed":3},{"key":"/1","path":"/1","type":"llm","pointer":"/steps/1","status":"succeeded","inputs":{"input":{"ok":true}},"outputs":{"output":"twenty"},"started_at":1798210992861,"duration_ms":14,"opened":4,"closed":5},{"key":"/2","path":"/2","type":"approval","pointer":"/steps/2","status":"waiting","inputs":{"input":"twenty"},"started_at":1798210992875,"duration_ms":1,"opened":6,"closed":7}]}');
insert into journal values ('default', '01a2adba-3a3c-761f-a036-1393c8352415', '#0000001.0000003~', 'v2{"epoch":1,"questions":["/2/@0"]}');
insert into journal values ('default', '01a2adba-3b1b-777f-a008-508e15b08487', '#0000001.0000001', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/order","credential":"shop","body":"{\"note\":\"a lamp\"}","headers":{"content-type":"application/json"}},"started_at":1798210992955,"unsafe":{"place":"/0","purpose":""}}]}');
insert into journal values ('default', '01a2adba-3b1b-777f-a008-508e15b08487', '#0000001.0000002', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/order","credential":"shop","body":"{\"note\":\"a lamp\"}","headers":{"content-type":"application/json"}},"started_at":1798210992962,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":47}]}');
insert into knowledge_bases values (1, 'default', 'rules', 1000, 150, 'embedder', 'embedder', 3, 0.0, 'Os0TPzrNEz86zRM/', 2, 2, 19, 1798210988813, 2, 1, NULL, NULL, 0, NULL, NULL);
insert into knowledge_documents values (1, 'default', 1, 'refunds', 'live', 'a1cc4fc7-acd3-407d-9fb0-cff040a3e62a', 'markdown', 36, '8b4453b69e63c130ffc462f2dc48f5737708325f727a61b89bad54f16f7c5921', NULL, 1, '{"team":"care"}', NULL, 1798210991222, NULL);
insert into knowledge_documents values (2, 'default', 1, 'parcels', 'live', 'a49b0916-26ee-4a8b-b4c3-e89300471d1c', 'markdown', 47, '9c35f0e6dabb74c09f60c7334c8c9def69fd80c9c4c86e2011a1fa15aca93ed8', NULL, 1, NULL, NULL, 1798210991383, NULL);
insert into knowledge_labels values ('default', 'gXmZM1vOEzgxmSpkHxw4Yi', 1);
insert into knowledge_chunks values (4194304, 'default', NULL, 'Refunds
A refund takes five days.');
insert into knowledge_chunks values (8388608, 'default', NULL, 'A parcel is sent at noon. 包裹中午寄出。');
insert into knowledge_sketches values ('default', 1, 4194304, 5, X'0100000000000000');
insert into knowledge_sketches values ('default', 1, 8388608, 14, X'0200000000000000');
insert into knowledge_vectors values (4194304, 'default', X'66660640CDCCCC3DCDCCCC3D', 1);
insert into knowledge_vectors values (8388608, 'default', X'CDCCCC3DCDCC8C3FCDCCCC3D', 1);
insert into webhook_secrets values ('default', 'whsec_NmQYhAQt6yUyzBxtR08CMNzmyE2Rhel3dBU1hqxZZlY=');
insert into arcadia_objects values ('default', 'LLMChain', 'imported', '{"temperature":0.2}', NULL);
insert into webhooks values ('msg_01a2adba-3bc7-709a-8976-3472f9186406', 'default', '01a2adba-3bc5-77db-8315-3a6313c49cd5', 'http://API_HOST/hook', NULL, 1, 1798210998182, '{"id":"01a2adba-3bc5-77db-8315-3a6313c49cd5","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:03:13.093Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T15:03:13.094Z"}', NULL);
insert into key_revocations values (0);
insert into usage_totals values ('8d6b9b33b07459c177814a5589d59fb7', 'default', 'chain', '', 20812, 'talk', NULL, '[{"day":20812,"chain":"talk","version":1},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[[173,1]]}]');
insert into usage_totals values ('0f99ce6e3798e549291499faa5982779', 'default', 'key', '', 20812, 'talk', NULL, '[{"day":20812,"chain":"talk","version":1},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[[173,1]]}]');
insert into usage_totals values ('7576595eff75c730dae8c25bb9094d9d', 'default', 'user', 'ada', 20812, 'talk', NULL, '[{"day":20812,"chain":"talk","version":1,"user":"ada"},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[[173,1]]}]');
insert into usage_totals values ('9317165263838663cc2e2e9206839cf4', 'default', 'chain', '', 20812, NULL, NULL, '[{"day":20812},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[[95,1]]}]');
insert into usage_totals values ('3348d386751dbb2671fb79100c98acbb', 'default', 'key', '', 20812, NULL, NULL, '[{"day":20812},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[[95,1]]}]');
insert into usage_totals values ('0b9bd8fd63046765cbfb12f2c1f659ce', 'default', 'user', '', 20812, NULL, NULL, '[{"day":20812},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[[95,1]]}]');
insert into usage_totals values ('7ffab8f1d8465500a376b677cfac8edd', 'default', 'chain', '', 20812, NULL, NULL, '[{"day":20812},{"runs":1,"failed":1,"scored":0,"score":0,"models":[],"durations":[[42,1]]}]');
insert into usage_totals values ('f217b12f89916bf90b57c7f302ba7025', 'default', 'key', '', 20812, NULL, NULL, '[{"day":20812},{"runs":1,"failed":1,"scored":0,"score":0,"models":[],"durations":[[42,1]]}]');
insert into usage_totals values ('d9a21a87abb981f76d0d1090c74bf679', 'default', 'user', '', 20812, NULL, NULL, '[{"day":20812},{"runs":1,"failed":1,"scored":0,"score":0,"models":[],"durations":[[42,1]]}]');
insert into usage_totals values ('a1c4f608e65babbc21ef551e3cfffce6', 'default', 'chain', '', 20812, 'refund', NULL, '[{"day":20812,"chain":"refund","version":1},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[]}]');
insert into usage_totals values ('7ca225f5ce447eb121e9b61f76503955', 'default', 'key', '', 20812, 'refund', NULL, '[{"day":20812,"chain":"refund","version":1},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[]}]');
insert into usage_totals values ('94cc0ec17e3a48aae1776f2cfed35757', 'default', 'user', '', 20812, 'refund', NULL, '[{"day":20812,"chain":"refund","version":1},{"runs":1,"failed":0,"scored":0,"score":0,"models":[["scripted",[1,10,5]]],"durations":[]}]');
insert into usage_totals values ('0e5b27ca6b3abadccd0f1413f8be371a', 'default', 'chain', '', 20812, 'greet', NULL, '[{"day":20812,"chain":"greet","version":2},{"runs":1,"failed":0,"scored":0,"score":0,"models":[],"durations":[[1,1]]}]');
insert into usage_totals values ('7870cb8a1a54cd4e25850da7a1e6b3e5', 'default', 'key', '', 20812, 'greet', NULL, '[{"day":20812,"chain":"greet","version":2},{"runs":1,"failed":0,"scored":0,"score":0,"models":[],"durations":[[1,1]]}]');
insert into usage_totals values ('5a8e570ff030e0827e3257d55f44f881', 'default', 'user', '', 20812, 'greet', NULL, '[{"day":20812,"chain":"greet","version":2},{"runs":1,"failed":0,"scored":0,"score":0,"models":[],"durations":[[1,1]]}]');
insert into usage_state values (1, NULL);
delete from sqlite_sequence;
insert into sqlite_sequence values ('knowledge_bases', 1);
insert into sqlite_sequence values ('knowledge_documents', 2);
delete from knowledge_terms_data;
insert into knowledge_terms_data values (1, X'0213');
insert into knowledge_terms_data values (10, X'00000001FF000001010202000201010101010000010201010202000001');
insert into knowledge_terms_data values (137438953473, X'0000003E06306461795F318280800002060106666976655F318280800002050108726566756E645F3182808000040203010674616B655F31828080000204040D0E11');
insert into knowledge_terms_data values (274877906945, X'000000BC07306E6F6F6E5F31848080000204010870617263656C5F31848080000202010673656E745F318480800002030105E4B8AD5F318480800002070405E58D885F3184808000020D0105E587BA5F3184808000020A02048C855F318480800002050405E8A3B95F3184808000020B02048D885F318480800002080405E5AF845F3184808000020E0204AF845F318480800002090405E587BA5F3184808000020F0105E8A3B95F318480800002060405E4B8AD5F3184808000020C040E100E0D0D0D0C0D0C0D0C0D0D');
delete from knowledge_terms_idx;
insert into knowledge_terms_idx values (1, X'', 2);
insert into knowledge_terms_idx values (2, X'', 2);
delete from knowledge_terms_docsize;
insert into knowledge_terms_docsize values (4194304, X'05', 1);
insert into knowledge_terms_docsize values (8388608, X'0E', 2);
delete from knowledge_terms_config;
insert into knowledge_terms_config values ('deletemerge', 0);
insert into knowledge_terms_config values ('version', 4);
