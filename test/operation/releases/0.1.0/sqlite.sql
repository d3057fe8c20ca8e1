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
  version integer not null,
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
  updated_at bigint not null,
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
  content text not null,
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
  trace text,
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
    created_at bigint not null,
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
  );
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
CREATE TABLE knowledge_vectors (id integer primary key, namespace text not null, embedding blob not null);
CREATE TABLE webhooks (
  id text primary key,
  namespace text not null,
  run_id text not null references runs on delete cascade,
  url text not null,
  credential text,
  tries integer not null default 0,
  due_at bigint not null,
  body text not null
);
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
CREATE INDEX webhooks_by_due_time on webhooks (due_at);
CREATE INDEX webhooks_by_run on webhooks (run_id);
CREATE VIRTUAL TABLE knowledge_terms using fts5(
      terms, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'"
    );
CREATE VIRTUAL TABLE knowledge_term_counts using fts5vocab(knowledge_terms, row);
CREATE VIRTUAL TABLE knowledge_term_uses using fts5vocab(knowledge_terms, instance);
insert into migrations values (1, 'runs');
insert into migrations values (2, 'knowledge');
insert into migrations values (3, 'replicas');
insert into migrations values (4, 'webhooks');
insert into migrations values (5, 'arcadia');
insert into chains values ('default', 'greet', 2, '01a2ac15-a48c-77ef-9ca5-bfb391e32645');
insert into chains values ('default', 'pinned', 1, '01a2ac15-a484-744a-8fcb-a92d76bbd548');
insert into chains values ('default', 'talk', 1, '01a2ac15-a49d-718c-a577-75947f239a20');
insert into chains values ('default', 'refund', 1, '01a2ac15-a4c4-74fd-b993-0eb90494a4b2');
insert into chains values ('default', 'order', 1, '01a2ac15-a4cf-701c-99d6-ef093bef9a9b');
insert into chains values ('default', 'imported', 1, '01a2ac15-a5ba-769d-897a-421ba29faa69');
insert into chain_versions values ('default', 'greet', 1, 'sha256:cc6d7a09eaf07a842fc954f799345cdc60ba6e3cad5565dc580111f9bfc33dbb', 1798183429129, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Hello {{name}}"}}');
insert into chain_versions values ('default', 'pinned', 1, 'sha256:c632e1ae5c5aab3bb59098772213a9c2e8d32952e48855109e80aaae1d123cd2', 1798183429252, NULL, '{"type":"ref","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"ref","chain":"greet@1"}');
insert into chain_versions values ('default', 'greet', 2, 'sha256:76476325b87c74d2dea1c394a9e924ad4f4d61bfea04ad81fd1d094c72b852c3', 1798183429260, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Goodbye {{name}}"}}');
insert into chain_versions values ('default', 'talk', 1, 'sha256:d9fdcd81e7f41ba516ec8764fdd489541eef07b7ebc1c5c4943fda4826fad30c', 1798183429277, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","memory":{},"steps":[{"type":"llm","name":"scribe","memory":{"scope":"own"}}]}');
insert into chain_versions values ('default', 'refund', 1, 'sha256:c7e107b4aaccb8e4e30c5eff4074a28fe4c45cd7efdd9755d97cd0516c96b664', 1798183429316, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{},"status":{"type":"integer"}},"required":["output","status"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/reserve","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"},{"type":"approval","message":"Pay {{input}}?"},{"type":"http","method":"POST","url":"/pay","credential":"shop","body":{"note":"{{input}}"}}]}');
insert into chain_versions values ('default', 'order', 1, 'sha256:01c61546faa93c25cb61b445e4bd5489500c117d9fea55b7798459d7e12e53b6', 1798183429327, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/order","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"}]}');
insert into chain_versions values ('default', 'imported', 1, 'sha256:31f404ba85812442daf2b07a19e4c8b31f2fd806238e7e136e0247854f907fd4', 1798183429562, NULL, '{"type":"llm","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"llm","temperature":0.2,"max_tokens":2048,"memory":{"window":5}}');
insert into chain_pins values ('default', 'pinned', 1, 'greet', 1);
insert into chain_aliases values ('default', 'greet', 'live', 1);
insert into conversations values ('default', '01a2ac15-a806-7436-a8e2-9215b3f884bd', 'talk', 'ada', '01a2ac15-a806-7436-a8e2-97fc131dc4f4', 1798183430150, 1798183430151);
insert into messages values ('default', '01a2ac15-a806-7436-a8e2-9215b3f884bd', '', 1, 'user', '01a2ac15-a806-7436-a8e2-97fc131dc4f4', 1798183430165, 'I am Ada');
insert into messages values ('default', '01a2ac15-a806-7436-a8e2-9215b3f884bd', '', 2, 'assistant', '01a2ac15-a806-7436-a8e2-97fc131dc4f4', 1798183430165, 'Hello Ada');
insert into messages values ('default', '01a2ac15-a806-7436-a8e2-9215b3f884bd', 'scribe', 1, 'user', '01a2ac15-a806-7436-a8e2-97fc131dc4f4', 1798183430165, 'I am Ada');
insert into messages values ('default', '01a2ac15-a806-7436-a8e2-9215b3f884bd', 'scribe', 2, 'assistant', '01a2ac15-a806-7436-a8e2-97fc131dc4f4', 1798183430165, 'Hello Ada');
insert into runs values ('01a2ac15-a806-7436-a8e2-97fc131dc4f4', 'default', 'succeeded', 'talk', 1, 'ada', '01a2ac15-a806-7436-a8e2-9215b3f884bd', NULL, NULL, 0, 2, NULL, 0, 0, 0, 0, 1798183430166, '{"id":"01a2ac15-a806-7436-a8e2-97fc131dc4f4","chain":{"name":"talk","version":1},"status":"succeeded","conversation_id":"01a2ac15-a806-7436-a8e2-9215b3f884bd","user":"ada","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T07:23:50.150Z","text":"Hello Ada","outputs":{"output":"Hello Ada"},"finished_at":"2026-12-25T07:23:50.166Z"}', '{"inputs":{"input":"I am Ada"},"message":"I am Ada","origin":{"request_id":"ad73d35d-c"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798183430156,"duration_ms":9,"opened":1,"closed":4},{"key":"/0","path":"/scribe","type":"llm","pointer":"/steps/0","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798183430157,"duration_ms":8,"opened":2,"closed":3}],"entries":[{"key":"/0/@0","type":"model","request":{"messages":[{"role":"user","content":"I am Ada"}]},"started_at":1798183430159,"reply":{"text":"Hello Ada","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":5}],"history":[["",[]],["scribe",[]]]}');
insert into runs values ('01a2ac15-a826-73ce-beb0-c989010459c8', 'default', 'succeeded', NULL, NULL, NULL, NULL, 'once', '2ff23ccb9a5f5144f4fa89251479aa026f5687f0a147b107a118cbfac9c4be56', 1, 2, NULL, 0, 0, 0, 4, 1798183430190, '{"id":"01a2ac15-a826-73ce-beb0-c989010459c8","status":"succeeded","metadata":{"ticket":"7"},"usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T07:23:50.182Z","text":"Nul \u0000 and ''quotes'' ; 😀","outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"finished_at":"2026-12-25T07:23:50.190Z"}', '{"inputs":{"input":"Odd text"},"spec":{"type":"llm"},"origin":{"request_id":"ad73d35d-d"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"llm","pointer":"","status":"succeeded","inputs":{"input":"Odd text"},"outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"started_at":1798183430184,"duration_ms":6,"opened":1,"closed":2}],"entries":[{"key":"/@0","type":"model","request":{"messages":[{"role":"user","content":"Odd text"}]},"started_at":1798183430184,"reply":{"text":"Nul \u0000 and ''quotes'' ; 😀","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":3}]}');
insert into runs values ('01a2ac15-a838-701c-981b-0c8a111a6502', 'default', 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798183430201, '{"id":"01a2ac15-a838-701c-981b-0c8a111a6502","status":"failed","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:50.200Z","error":{"code":"chain_failed","message":"No.","path":"/"},"finished_at":"2026-12-25T07:23:50.201Z"}', '{"inputs":{},"spec":{"type":"fail","message":"No."},"origin":{"request_id":"ad73d35d-e"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"fail","pointer":"","status":"failed","inputs":{},"error":{"code":"chain_failed","message":"No.","path":"/"},"started_at":1798183430201,"duration_ms":0,"opened":1,"closed":2}],"entries":[]}');
insert into runs values ('01a2ac15-a849-73ca-b96a-3107558dad2d', 'default', 'waiting', 'refund', 1, NULL, NULL, NULL, NULL, 1, 1, NULL, 0, 0, 1, 25, 1798183430243, '{"id":"01a2ac15-a849-73ca-b96a-3107558dad2d","chain":{"name":"refund","version":1},"status":"waiting","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T07:23:50.217Z","had_effects":true,"waiting_for":[{"id":"7b70e1d2727f8458","path":"/2","message":"Pay twenty?","outputs":{}}]}', '{"inputs":{"input":"order 7"},"origin":{"request_id":"ad73d35d-f"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"waiting","inputs":{"input":"order 7"},"started_at":1798183430218,"duration_ms":24,"opened":1,"closed":8},{"key":"/0","path":"/0","type":"http","pointer":"/steps/0","status":"succeeded","inputs":{"input":"order 7"},"outputs":{"output":{"ok":true},"status":200},"started_at":1798183430218,"duration_ms":18,"opened":2,"closed":3},{"key":"/1","path":"/1","type":"llm","pointer":"/steps/1","status":"succeeded","inputs":{"input":{"ok":true}},"outputs":{"output":"twenty"},"started_at":1798183430236,"duration_ms":5,"opened":4,"closed":5},{"key":"/2","path":"/2","type":"approval","pointer":"/steps/2","status":"waiting","inputs":{"input":"twenty"},"started_at":1798183430241,"duration_ms":1,"opened":6,"closed":7}],"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798183430222,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":12},{"key":"/1/@0","type":"model","request":{"messages":[{"role":"user","content":"{\"ok\":true}"}]},"started_at":1798183430237,"reply":{"text":"twenty","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":4},{"key":"/2/@0","type":"approval","request":{"path":"/2","message":"Pay twenty?","outputs":{}},"started_at":1798183430242}],"questions":[{"key":"/2/@0","type":"approval","request":{"path":"/2","message":"Pay twenty?","outputs":{}},"started_at":1798183430242}]}');
insert into runs values ('01a2ac15-a86d-730d-8eb3-8a9873e3bd8a', 'default', 'running', 'order', 1, NULL, NULL, NULL, NULL, 1, 1, '0730989f-f3e8-4666-8b72-33c71e72e080', 0, 0, 1, 8, 1798183430259, '{"id":"01a2ac15-a86d-730d-8eb3-8a9873e3bd8a","chain":{"name":"order","version":1},"status":"queued","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:50.253Z"}', '{"inputs":{"input":"a lamp"},"origin":{"request_id":"ad73d35d-g"}}', NULL);
insert into runs values ('01a2ac15-a892-7008-8645-3e95265397bf', 'default', 'succeeded', 'greet', 2, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798183430291, '{"id":"01a2ac15-a892-7008-8645-3e95265397bf","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:50.290Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T07:23:50.291Z"}', '{"inputs":{"name":"Bo"},"webhook":{"url":"http://API_HOST/hook"},"origin":{"request_id":"ad73d35d-h"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"transform","pointer":"","status":"succeeded","inputs":{"name":"Bo"},"outputs":{"output":"Goodbye Bo"},"started_at":1798183430291,"duration_ms":0,"opened":1,"closed":2}],"entries":[]}');
insert into run_metadata values ('default', 'ticket', '7', '01a2ac15-a826-73ce-beb0-c989010459c8');
insert into journal values ('default', '01a2ac15-a849-73ca-b96a-3107558dad2d', '/0/@0', '{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798183430222,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":12}');
insert into journal values ('default', '01a2ac15-a849-73ca-b96a-3107558dad2d', '/1/@0', '{"key":"/1/@0","type":"model","request":{"messages":[{"role":"user","content":"{\"ok\":true}"}]},"started_at":1798183430237,"reply":{"text":"twenty","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":4}');
insert into journal values ('default', '01a2ac15-a86d-730d-8eb3-8a9873e3bd8a', '/0/@0', '{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/order","credential":"shop","body":"{\"note\":\"a lamp\"}","headers":{"content-type":"application/json"}},"started_at":1798183430263,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":6}');
insert into knowledge_bases values (1, 'default', 'rules', 1000, 150, 'embedder', 'embedder', 3, 0.0, 'Os0TPzrNEz86zRM/', 2, 2, 19, 1798183429574);
insert into knowledge_documents values (1, 'default', 1, 'refunds', 'live', '1ebacc14-a27a-4549-81c7-cde849363fed', 'markdown', 36, '8b4453b69e63c130ffc462f2dc48f5737708325f727a61b89bad54f16f7c5921', NULL, 1, '{"team":"care"}', NULL, 1798183430094);
insert into knowledge_documents values (2, 'default', 1, 'parcels', 'live', 'be76c5c4-f401-4107-a334-4f37e21d2e4a', 'markdown', 47, '9c35f0e6dabb74c09f60c7334c8c9def69fd80c9c4c86e2011a1fa15aca93ed8', NULL, 1, NULL, NULL, 1798183430134);
insert into knowledge_labels values ('default', 'gXmZM1vOEzgxmSpkHxw4Yi', 1);
insert into knowledge_chunks values (4194304, 'default', NULL, 'Refunds
A refund takes five days.');
insert into knowledge_chunks values (8388608, 'default', NULL, 'A parcel is sent at noon. 包裹中午寄出。');
insert into knowledge_sketches values ('default', 1, 4194304, 5, X'0100000000000000');
insert into knowledge_sketches values ('default', 1, 8388608, 14, X'0200000000000000');
insert into knowledge_vectors values (4194304, 'default', X'66660640CDCCCC3DCDCCCC3D');
insert into knowledge_vectors values (8388608, 'default', X'CDCCCC3DCDCC8C3FCDCCCC3D');
insert into webhooks values ('msg_01a2ac15-a893-74da-9a33-7498e4156235', 'default', '01a2ac15-a892-7008-8645-3e95265397bf', 'http://API_HOST/hook', NULL, 1, 1798183435718, '{"id":"01a2ac15-a892-7008-8645-3e95265397bf","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:50.290Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T07:23:50.291Z"}');
insert into webhook_secrets values ('default', 'whsec_SZYYEHs9oQx/ZKtS9TJ8bXM3GxqO0zEVRYyE++Zx1Y8=');
insert into arcadia_objects values ('default', 'LLMChain', 'imported', '{"temperature":0.2}', NULL);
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
