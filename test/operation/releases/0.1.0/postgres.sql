SELECT pg_catalog.set_config('search_path', '', false);
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE TABLE public.arcadia_objects (
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    spec text NOT NULL,
    chain_digest text
);
CREATE TABLE public.chain_aliases (
    namespace text NOT NULL,
    name text NOT NULL,
    alias text NOT NULL,
    version integer NOT NULL
);
CREATE TABLE public.chain_pins (
    namespace text NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    pinned_name text NOT NULL,
    pinned_version integer NOT NULL
);
CREATE TABLE public.chain_versions (
    namespace text NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    digest text NOT NULL,
    created_at bigint NOT NULL,
    deleted_at bigint,
    summary text NOT NULL,
    spec text NOT NULL
);
CREATE TABLE public.chains (
    namespace text NOT NULL,
    name text NOT NULL,
    last_version integer NOT NULL,
    change_id text COLLATE pg_catalog."C"
);
CREATE TABLE public.conversations (
    namespace text NOT NULL,
    id text NOT NULL,
    chain_name text NOT NULL,
    user_id text NOT NULL,
    first_run_id text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE TABLE public.journal (
    namespace text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    entry text NOT NULL
);
CREATE TABLE public.knowledge_bases (
    id bigint NOT NULL,
    namespace text NOT NULL,
    name text,
    chunk_size integer NOT NULL,
    chunk_overlap integer NOT NULL,
    embedding_model text,
    vector_source text,
    dimensions integer,
    unrelated_cosine double precision,
    centre text,
    documents bigint DEFAULT 0 NOT NULL,
    chunks bigint DEFAULT 0 NOT NULL,
    words bigint DEFAULT 0 NOT NULL,
    created_at bigint NOT NULL
);
ALTER TABLE public.knowledge_bases ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.knowledge_bases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.knowledge_chunks (
    id bigint NOT NULL,
    namespace text NOT NULL,
    page integer,
    content text NOT NULL
);
CREATE TABLE public.knowledge_documents (
    id bigint NOT NULL,
    namespace text NOT NULL,
    base bigint NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    upload text NOT NULL,
    format text NOT NULL,
    bytes bigint NOT NULL,
    sha256 text NOT NULL,
    pages integer,
    chunks integer DEFAULT 0 NOT NULL,
    metadata text,
    warnings text,
    updated_at bigint NOT NULL
);
ALTER TABLE public.knowledge_documents ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.knowledge_documents_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.knowledge_labels (
    namespace text NOT NULL,
    label text NOT NULL,
    document bigint NOT NULL
);
CREATE TABLE public.knowledge_sketches (
    namespace text NOT NULL,
    base bigint NOT NULL,
    id bigint NOT NULL,
    words integer NOT NULL,
    signs bit varying
);
CREATE TABLE public.knowledge_terms (
    id bigint NOT NULL,
    namespace text NOT NULL,
    terms text[] NOT NULL COLLATE pg_catalog."C"
)
WITH (toast_tuple_target='8160');
CREATE TABLE public.knowledge_vectors (
    id bigint NOT NULL,
    namespace text NOT NULL,
    embedding real[] NOT NULL
);
CREATE TABLE public.messages (
    namespace text NOT NULL,
    conversation_id text NOT NULL,
    thread text NOT NULL,
    "position" integer NOT NULL,
    role text NOT NULL,
    run_id text NOT NULL,
    created_at bigint NOT NULL,
    content text NOT NULL
);
CREATE TABLE public.migrations (
    version integer NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.replicas (
    id text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    in_touch_since timestamp with time zone NOT NULL
);
CREATE TABLE public.run_metadata (
    namespace text NOT NULL,
    name text NOT NULL,
    value text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.runs (
    id text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL,
    status text NOT NULL,
    chain_name text,
    chain_version integer,
    user_id text,
    conversation_id text,
    idempotency_key text,
    request_digest text,
    durable integer NOT NULL,
    epoch integer NOT NULL,
    owner text,
    recoveries integer DEFAULT 0 NOT NULL,
    answers integer DEFAULT 0 NOT NULL,
    had_effects integer DEFAULT 0 NOT NULL,
    active_ms bigint DEFAULT 0 NOT NULL,
    changed_at bigint NOT NULL,
    run text NOT NULL,
    request text NOT NULL,
    trace text
);
CREATE TABLE public.webhook_secrets (
    namespace text NOT NULL,
    secret text NOT NULL
);
CREATE TABLE public.webhooks (
    id text NOT NULL,
    namespace text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    credential text,
    tries integer DEFAULT 0 NOT NULL,
    due_at bigint NOT NULL,
    body text NOT NULL
);
INSERT INTO public.arcadia_objects VALUES ('default', 'LLMChain', 'imported', '{"temperature":0.2}', NULL);
INSERT INTO public.chain_aliases VALUES ('default', 'greet', 'live', 1);
INSERT INTO public.chain_pins VALUES ('default', 'pinned', 1, 'greet', 1);
INSERT INTO public.chain_versions VALUES ('default', 'greet', 1, 'sha256:cc6d7a09eaf07a842fc954f799345cdc60ba6e3cad5565dc580111f9bfc33dbb', 1798183437746, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Hello {{name}}"}}');
INSERT INTO public.chain_versions VALUES ('default', 'pinned', 1, 'sha256:c632e1ae5c5aab3bb59098772213a9c2e8d32952e48855109e80aaae1d123cd2', 1798183437804, NULL, '{"type":"ref","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"ref","chain":"greet@1"}');
INSERT INTO public.chain_versions VALUES ('default', 'greet', 2, 'sha256:76476325b87c74d2dea1c394a9e924ad4f4d61bfea04ad81fd1d094c72b852c3', 1798183437815, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Goodbye {{name}}"}}');
INSERT INTO public.chain_versions VALUES ('default', 'talk', 1, 'sha256:d9fdcd81e7f41ba516ec8764fdd489541eef07b7ebc1c5c4943fda4826fad30c', 1798183437835, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","memory":{},"steps":[{"type":"llm","name":"scribe","memory":{"scope":"own"}}]}');
INSERT INTO public.chain_versions VALUES ('default', 'refund', 1, 'sha256:c7e107b4aaccb8e4e30c5eff4074a28fe4c45cd7efdd9755d97cd0516c96b664', 1798183437858, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{},"status":{"type":"integer"}},"required":["output","status"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/reserve","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"},{"type":"approval","message":"Pay {{input}}?"},{"type":"http","method":"POST","url":"/pay","credential":"shop","body":{"note":"{{input}}"}}]}');
INSERT INTO public.chain_versions VALUES ('default', 'order', 1, 'sha256:01c61546faa93c25cb61b445e4bd5489500c117d9fea55b7798459d7e12e53b6', 1798183437871, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/order","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"}]}');
INSERT INTO public.chain_versions VALUES ('default', 'imported', 1, 'sha256:31f404ba85812442daf2b07a19e4c8b31f2fd806238e7e136e0247854f907fd4', 1798183438067, NULL, '{"type":"llm","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"llm","temperature":0.2,"max_tokens":2048,"memory":{"window":5}}');
INSERT INTO public.chains VALUES ('default', 'pinned', 1, '01a2ac15-c5ec-73f8-9336-1c89e00dc914');
INSERT INTO public.chains VALUES ('default', 'greet', 2, '01a2ac15-c5f7-73ba-9874-758f39f2e802');
INSERT INTO public.chains VALUES ('default', 'talk', 1, '01a2ac15-c60b-762f-be15-c4cd8c1167e9');
INSERT INTO public.chains VALUES ('default', 'refund', 1, '01a2ac15-c622-71a9-83ec-dfa1382544f2');
INSERT INTO public.chains VALUES ('default', 'order', 1, '01a2ac15-c62f-70fb-96d3-d151d80ffef6');
INSERT INTO public.chains VALUES ('default', 'imported', 1, '01a2ac15-c6f3-7233-942f-9633aabc6fc0');
INSERT INTO public.conversations VALUES ('default', '01a2ac15-c907-757b-b2b1-691a3f75b7a5', 'talk', 'ada', '01a2ac15-c907-757b-b2b1-6c27120318b7', 1798183438599, 1798183438600);
INSERT INTO public.journal VALUES ('default', '01a2ac15-c95b-72cc-a003-4fcc726ca54f', '/0/@0', '{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798183438690,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":9}');
INSERT INTO public.journal VALUES ('default', '01a2ac15-c95b-72cc-a003-4fcc726ca54f', '/1/@0', '{"key":"/1/@0","type":"model","request":{"messages":[{"role":"user","content":"{\"ok\":true}"}]},"started_at":1798183438704,"reply":{"text":"twenty","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":2}');
INSERT INTO public.journal VALUES ('default', '01a2ac15-c980-752a-bc2b-761022416334', '/0/@0', '{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/order","credential":"shop","body":"{\"note\":\"a lamp\"}","headers":{"content-type":"application/json"}},"started_at":1798183438755,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":5}');
INSERT INTO public.knowledge_bases OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'rules', 1000, 150, 'embedder', 'embedder', 3, 0, 'Os0TPzrNEz86zRM/', 2, 2, 19, 1798183438129);
INSERT INTO public.knowledge_chunks VALUES (4194304, 'default', NULL, 'Refunds
A refund takes five days.');
INSERT INTO public.knowledge_chunks VALUES (8388608, 'default', NULL, 'A parcel is sent at noon. 包裹中午寄出。');
INSERT INTO public.knowledge_documents OVERRIDING SYSTEM VALUE VALUES (1, 'default', 1, 'refunds', 'live', 'c7e1dab0-200a-49c8-8f67-c3e5929a1a30', 'markdown', 36, '8b4453b69e63c130ffc462f2dc48f5737708325f727a61b89bad54f16f7c5921', NULL, 1, '{"team":"care"}', NULL, 1798183438525);
INSERT INTO public.knowledge_documents OVERRIDING SYSTEM VALUE VALUES (2, 'default', 1, 'parcels', 'live', '98772657-652b-40e8-9c78-fd29d22dadcf', 'markdown', 47, '9c35f0e6dabb74c09f60c7334c8c9def69fd80c9c4c86e2011a1fa15aca93ed8', NULL, 1, NULL, NULL, 1798183438577);
INSERT INTO public.knowledge_labels VALUES ('default', 'gXmZM1vOEzgxmSpkHxw4Yi', 1);
INSERT INTO public.knowledge_sketches VALUES ('default', 1, 4194304, 5, B'100');
INSERT INTO public.knowledge_sketches VALUES ('default', 1, 8388608, 14, B'010');
INSERT INTO public.knowledge_terms VALUES (4194304, 'default', '{refund_1,refund_1,take_1,five_1,day_1}');
INSERT INTO public.knowledge_terms VALUES (8388608, 'default', '{parcel_1,sent_1,noon_1,包_1,裹_1,中_1,午_1,寄_1,出_1,包裹_1,裹中_1,中午_1,午寄_1,寄出_1}');
INSERT INTO public.knowledge_vectors VALUES (4194304, 'default', '{2.1,0.1,0.1}');
INSERT INTO public.knowledge_vectors VALUES (8388608, 'default', '{0.1,1.1,0.1}');
INSERT INTO public.messages VALUES ('default', '01a2ac15-c907-757b-b2b1-691a3f75b7a5', '', 1, 'user', '01a2ac15-c907-757b-b2b1-6c27120318b7', 1798183438618, 'I am Ada');
INSERT INTO public.messages VALUES ('default', '01a2ac15-c907-757b-b2b1-691a3f75b7a5', '', 2, 'assistant', '01a2ac15-c907-757b-b2b1-6c27120318b7', 1798183438618, 'Hello Ada');
INSERT INTO public.messages VALUES ('default', '01a2ac15-c907-757b-b2b1-691a3f75b7a5', 'scribe', 1, 'user', '01a2ac15-c907-757b-b2b1-6c27120318b7', 1798183438618, 'I am Ada');
INSERT INTO public.messages VALUES ('default', '01a2ac15-c907-757b-b2b1-691a3f75b7a5', 'scribe', 2, 'assistant', '01a2ac15-c907-757b-b2b1-6c27120318b7', 1798183438618, 'Hello Ada');
INSERT INTO public.migrations VALUES (1, 'runs');
INSERT INTO public.migrations VALUES (2, 'knowledge');
INSERT INTO public.migrations VALUES (3, 'replicas');
INSERT INTO public.migrations VALUES (4, 'webhooks');
INSERT INTO public.migrations VALUES (5, 'arcadia');
INSERT INTO public.replicas VALUES ('d67e55c2-310b-40c7-9769-713ca33d27b1', '2026-12-25 07:23:58.777547+00', '2026-12-25 07:23:57.55743+00');
INSERT INTO public.run_metadata VALUES ('default', 'ticket', '7', '01a2ac15-c92d-719c-b4aa-9b26fd196df1');
INSERT INTO public.runs VALUES ('01a2ac15-c907-757b-b2b1-6c27120318b7', 'default', 'succeeded', 'talk', 1, 'ada', '01a2ac15-c907-757b-b2b1-691a3f75b7a5', NULL, NULL, 0, 2, NULL, 0, 0, 0, 0, 1798183438618, '{"id":"01a2ac15-c907-757b-b2b1-6c27120318b7","chain":{"name":"talk","version":1},"status":"succeeded","conversation_id":"01a2ac15-c907-757b-b2b1-691a3f75b7a5","user":"ada","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T07:23:58.599Z","text":"Hello Ada","outputs":{"output":"Hello Ada"},"finished_at":"2026-12-25T07:23:58.618Z"}', '{"inputs":{"input":"I am Ada"},"message":"I am Ada","origin":{"request_id":"92ba9082-c"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798183438610,"duration_ms":7,"opened":1,"closed":4},{"key":"/0","path":"/scribe","type":"llm","pointer":"/steps/0","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798183438610,"duration_ms":7,"opened":2,"closed":3}],"entries":[{"key":"/0/@0","type":"model","request":{"messages":[{"role":"user","content":"I am Ada"}]},"started_at":1798183438612,"reply":{"text":"Hello Ada","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":4}],"history":[["",[]],["scribe",[]]]}');
INSERT INTO public.runs VALUES ('01a2ac15-c92d-719c-b4aa-9b26fd196df1', 'default', 'succeeded', NULL, NULL, NULL, NULL, 'once', '2ff23ccb9a5f5144f4fa89251479aa026f5687f0a147b107a118cbfac9c4be56', 1, 2, NULL, 0, 0, 0, 3, 1798183438650, '{"id":"01a2ac15-c92d-719c-b4aa-9b26fd196df1","status":"succeeded","metadata":{"ticket":"7"},"usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T07:23:58.637Z","text":"Nul \u0000 and ''quotes'' ; 😀","outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"finished_at":"2026-12-25T07:23:58.650Z"}', '{"inputs":{"input":"Odd text"},"spec":{"type":"llm"},"origin":{"request_id":"92ba9082-d"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"llm","pointer":"","status":"succeeded","inputs":{"input":"Odd text"},"outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"started_at":1798183438642,"duration_ms":8,"opened":1,"closed":2}],"entries":[{"key":"/@0","type":"model","request":{"messages":[{"role":"user","content":"Odd text"}]},"started_at":1798183438642,"reply":{"text":"Nul \u0000 and ''quotes'' ; 😀","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":2}]}');
INSERT INTO public.runs VALUES ('01a2ac15-c949-761d-8f2b-cd6ee0ece8f3', 'default', 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798183438667, '{"id":"01a2ac15-c949-761d-8f2b-cd6ee0ece8f3","status":"failed","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:58.665Z","error":{"code":"chain_failed","message":"No.","path":"/"},"finished_at":"2026-12-25T07:23:58.667Z"}', '{"inputs":{},"spec":{"type":"fail","message":"No."},"origin":{"request_id":"92ba9082-e"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"fail","pointer":"","status":"failed","inputs":{},"error":{"code":"chain_failed","message":"No.","path":"/"},"started_at":1798183438666,"duration_ms":0,"opened":1,"closed":2}],"entries":[]}');
INSERT INTO public.runs VALUES ('01a2ac15-c980-752a-bc2b-761022416334', 'default', 'running', 'order', 1, NULL, NULL, NULL, NULL, 1, 1, 'd67e55c2-310b-40c7-9769-713ca33d27b1', 0, 0, 1, 8, 1798183438747, '{"id":"01a2ac15-c980-752a-bc2b-761022416334","chain":{"name":"order","version":1},"status":"queued","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:58.720Z"}', '{"inputs":{"input":"a lamp"},"origin":{"request_id":"92ba9082-g"}}', NULL);
INSERT INTO public.runs VALUES ('01a2ac15-c95b-72cc-a003-4fcc726ca54f', 'default', 'waiting', 'refund', 1, NULL, NULL, NULL, NULL, 1, 1, NULL, 0, 0, 1, 23, 1798183438707, '{"id":"01a2ac15-c95b-72cc-a003-4fcc726ca54f","chain":{"name":"refund","version":1},"status":"waiting","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T07:23:58.683Z","had_effects":true,"waiting_for":[{"id":"7b70e1d2727f8458","path":"/2","message":"Pay twenty?","outputs":{}}]}', '{"inputs":{"input":"order 7"},"origin":{"request_id":"92ba9082-f"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"waiting","inputs":{"input":"order 7"},"started_at":1798183438684,"duration_ms":23,"opened":1,"closed":8},{"key":"/0","path":"/0","type":"http","pointer":"/steps/0","status":"succeeded","inputs":{"input":"order 7"},"outputs":{"output":{"ok":true},"status":200},"started_at":1798183438684,"duration_ms":20,"opened":2,"closed":3},{"key":"/1","path":"/1","type":"llm","pointer":"/steps/1","status":"succeeded","inputs":{"input":{"ok":true}},"outputs":{"output":"twenty"},"started_at":1798183438704,"duration_ms":2,"opened":4,"closed":5},{"key":"/2","path":"/2","type":"approval","pointer":"/steps/2","status":"waiting","inputs":{"input":"twenty"},"started_at":1798183438706,"duration_ms":1,"opened":6,"closed":7}],"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798183438690,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":9},{"key":"/1/@0","type":"model","request":{"messages":[{"role":"user","content":"{\"ok\":true}"}]},"started_at":1798183438704,"reply":{"text":"twenty","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":2},{"key":"/2/@0","type":"approval","request":{"path":"/2","message":"Pay twenty?","outputs":{}},"started_at":1798183438707}],"questions":[{"key":"/2/@0","type":"approval","request":{"path":"/2","message":"Pay twenty?","outputs":{}},"started_at":1798183438707}]}');
INSERT INTO public.runs VALUES ('01a2ac15-c9c0-7119-a944-0309f5096ac8', 'default', 'succeeded', 'greet', 2, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798183438784, '{"id":"01a2ac15-c9c0-7119-a944-0309f5096ac8","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:58.784Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T07:23:58.784Z"}', '{"inputs":{"name":"Bo"},"webhook":{"url":"http://API_HOST/hook"},"origin":{"request_id":"92ba9082-h"}}', '{"epoch":1,"steps":[{"key":"","path":"/","type":"transform","pointer":"","status":"succeeded","inputs":{"name":"Bo"},"outputs":{"output":"Goodbye Bo"},"started_at":1798183438784,"duration_ms":0,"opened":1,"closed":2}],"entries":[]}');
INSERT INTO public.webhook_secrets VALUES ('default', 'whsec_TdFMXimQolNsxic+/ebWVEcc0MRvW20FGZlHTnxiLN4=');
INSERT INTO public.webhooks VALUES ('msg_01a2ac15-c9c0-7119-a944-06f3c4304347', 'default', '01a2ac15-c9c0-7119-a944-0309f5096ac8', 'http://API_HOST/hook', NULL, 1, 1798183443917, '{"id":"01a2ac15-c9c0-7119-a944-0309f5096ac8","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T07:23:58.784Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T07:23:58.784Z"}');
SELECT pg_catalog.setval('public.knowledge_bases_id_seq', 1, true);
SELECT pg_catalog.setval('public.knowledge_documents_id_seq', 2, true);
ALTER TABLE ONLY public.arcadia_objects
    ADD CONSTRAINT arcadia_objects_pkey PRIMARY KEY (namespace, kind, name);
ALTER TABLE ONLY public.chain_aliases
    ADD CONSTRAINT chain_aliases_pkey PRIMARY KEY (namespace, name, alias);
ALTER TABLE ONLY public.chain_pins
    ADD CONSTRAINT chain_pins_pkey PRIMARY KEY (namespace, name, version, pinned_name, pinned_version);
ALTER TABLE ONLY public.chain_versions
    ADD CONSTRAINT chain_versions_pkey PRIMARY KEY (namespace, name, version);
ALTER TABLE ONLY public.chains
    ADD CONSTRAINT chains_pkey PRIMARY KEY (namespace, name);
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (namespace, id);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (run_id, key);
ALTER TABLE ONLY public.knowledge_bases
    ADD CONSTRAINT knowledge_bases_namespace_name_key UNIQUE (namespace, name);
ALTER TABLE ONLY public.knowledge_bases
    ADD CONSTRAINT knowledge_bases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.knowledge_chunks
    ADD CONSTRAINT knowledge_chunks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.knowledge_documents
    ADD CONSTRAINT knowledge_documents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.knowledge_documents
    ADD CONSTRAINT knowledge_documents_upload_key UNIQUE (upload);
ALTER TABLE ONLY public.knowledge_labels
    ADD CONSTRAINT knowledge_labels_pkey PRIMARY KEY (label, document);
ALTER TABLE ONLY public.knowledge_sketches
    ADD CONSTRAINT knowledge_sketches_pkey PRIMARY KEY (base, id);
ALTER TABLE ONLY public.knowledge_terms
    ADD CONSTRAINT knowledge_terms_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.knowledge_vectors
    ADD CONSTRAINT knowledge_vectors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (namespace, conversation_id, thread, "position");
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.replicas
    ADD CONSTRAINT replicas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.run_metadata
    ADD CONSTRAINT run_metadata_pkey PRIMARY KEY (run_id, name);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_secrets
    ADD CONSTRAINT webhook_secrets_pkey PRIMARY KEY (namespace);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX cancelled_runs ON public.runs USING btree (namespace, id) WHERE (status = 'cancelled'::text);
CREATE INDEX chain_pins_by_target ON public.chain_pins USING btree (namespace, pinned_name, pinned_version);
CREATE INDEX chains_by_change ON public.chains USING btree (namespace, change_id);
CREATE INDEX conversations_by_age ON public.conversations USING btree (namespace, first_run_id);
CREATE INDEX conversations_by_user ON public.conversations USING btree (namespace, user_id, first_run_id);
CREATE INDEX deleted_chain_versions ON public.chain_versions USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);
CREATE INDEX failed_runs ON public.runs USING btree (namespace, id) WHERE (status = 'failed'::text);
CREATE INDEX knowledge_bases_deleted ON public.knowledge_bases USING btree (id) WHERE (name IS NULL);
CREATE INDEX knowledge_documents_hidden ON public.knowledge_documents USING btree (base, id) WHERE (state <> 'live'::text);
CREATE INDEX knowledge_documents_listed ON public.knowledge_documents USING btree (base, id);
CREATE UNIQUE INDEX knowledge_documents_live ON public.knowledge_documents USING btree (base, name) WHERE (state = 'live'::text);
CREATE INDEX knowledge_labels_of_document ON public.knowledge_labels USING btree (document);
CREATE INDEX knowledge_terms_inverted ON public.knowledge_terms USING gin (terms) WITH (gin_pending_list_limit='1024');
CREATE UNIQUE INDEX one_turn_at_a_time ON public.runs USING btree (namespace, conversation_id) WHERE ((conversation_id IS NOT NULL) AND (status = ANY (ARRAY['queued'::text, 'running'::text, 'waiting'::text])));
CREATE INDEX queued_runs ON public.runs USING btree (id) WHERE (status = 'queued'::text);
CREATE INDEX running_runs ON public.runs USING btree (owner) WHERE (status = 'running'::text);
CREATE INDEX runs_by_age ON public.runs USING btree (namespace, id);
CREATE INDEX runs_by_chain ON public.runs USING btree (namespace, chain_name, id);
CREATE INDEX runs_by_conversation ON public.runs USING btree (namespace, conversation_id, id) WHERE (conversation_id IS NOT NULL);
CREATE UNIQUE INDEX runs_by_key ON public.runs USING btree (namespace, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX runs_by_metadata ON public.run_metadata USING btree (namespace, name, value, run_id);
CREATE INDEX runs_by_user ON public.runs USING btree (namespace, user_id, id) WHERE (user_id IS NOT NULL);
CREATE INDEX waiting_runs ON public.runs USING btree (changed_at) WHERE (status = 'waiting'::text);
CREATE INDEX webhooks_by_due_time ON public.webhooks USING btree (due_at);
CREATE INDEX webhooks_by_run ON public.webhooks USING btree (run_id);
ALTER TABLE ONLY public.chain_pins
    ADD CONSTRAINT chain_pins_namespace_name_version_fkey FOREIGN KEY (namespace, name, version) REFERENCES public.chain_versions(namespace, name, version) ON DELETE CASCADE;
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_namespace_conversation_id_fkey FOREIGN KEY (namespace, conversation_id) REFERENCES public.conversations(namespace, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.run_metadata
    ADD CONSTRAINT run_metadata_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_namespace_conversation_id_fkey FOREIGN KEY (namespace, conversation_id) REFERENCES public.conversations(namespace, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
