SELECT pg_catalog.set_config('search_path', '', false);
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE FUNCTION public.count_run() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ begin 
  insert into usage_changes (namespace, user_id, usage, score, old_usage, old_score)
  values (new.namespace, new.user_id, new.usage, new.score, old.usage, old.score); return null; end $$;
CREATE FUNCTION public.drop_unheld_blob() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
    begin
      perform from blobs where namespace = old.namespace and digest = old.digest for update;
      delete from blobs where namespace = old.namespace and digest = old.digest and not exists (select 1 from blob_holds where namespace = old.namespace and digest = old.digest);
      return null;
    end $$;
CREATE TABLE public.api_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    made_by text,
    parent_id text COLLATE pg_catalog."C",
    user_id text,
    expires_at bigint,
    rights text NOT NULL
);
CREATE TABLE public.arcadia_objects (
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    spec text NOT NULL,
    chain_digest text
);
CREATE TABLE public.batch_cases (
    batch_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    namespace text NOT NULL,
    case_id text NOT NULL,
    inputs_digest text NOT NULL,
    user_id text,
    state text DEFAULT 'pending'::text NOT NULL,
    worse integer DEFAULT 0 NOT NULL,
    runs text,
    last_run_id text COLLATE pg_catalog."C",
    baseline text,
    data text NOT NULL,
    outcome text
);
CREATE TABLE public.batches (
    id text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL,
    status text NOT NULL,
    idempotency_key text,
    request_digest text,
    epoch integer NOT NULL,
    owner text,
    started_at bigint NOT NULL,
    changed_at bigint NOT NULL,
    error text,
    tally text NOT NULL,
    request text NOT NULL,
    tokens text,
    kind text DEFAULT 'batch'::text NOT NULL,
    parent_id text COLLATE pg_catalog."C"
);
CREATE TABLE public.blob_holds (
    namespace text NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    run_id text COLLATE pg_catalog."C",
    conversation_id text,
    file_id text COLLATE pg_catalog."C",
    list_id text COLLATE pg_catalog."C",
    batch_id text COLLATE pg_catalog."C",
    case_user text
);
CREATE TABLE public.blobs (
    namespace text NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    content bytea NOT NULL
);
CREATE TABLE public.case_lists (
    id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.case_vectors (
    list_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    kind text NOT NULL,
    namespace text NOT NULL,
    embedding bytea NOT NULL
);
CREATE TABLE public.cases (
    list_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    namespace text NOT NULL,
    case_id text NOT NULL,
    user_id text,
    place text,
    data text NOT NULL
);
CREATE TABLE public.chain_aliases (
    namespace text NOT NULL,
    name text NOT NULL,
    alias text NOT NULL,
    version integer NOT NULL,
    canary_version integer,
    canary_percent double precision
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
    updated_at bigint NOT NULL,
    state text,
    first_message text
);
CREATE TABLE public.dataset_versions (
    namespace text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    list_id text NOT NULL COLLATE pg_catalog."C",
    length integer NOT NULL,
    cases integer NOT NULL,
    digest text,
    created_at bigint NOT NULL
);
CREATE TABLE public.datasets (
    namespace text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    last_version integer NOT NULL
);
CREATE TABLE public.file_pieces (
    namespace text NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.files (
    id text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    user_id text,
    conversation_id text,
    name text,
    media_type text NOT NULL,
    bytes integer NOT NULL,
    damage text
);
CREATE TABLE public.journal (
    namespace text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    entry text NOT NULL
);
CREATE TABLE public.key_revocations (
    total bigint NOT NULL
);
CREATE TABLE public.key_spending (
    key_id text NOT NULL COLLATE pg_catalog."C",
    period text NOT NULL COLLATE pg_catalog."C",
    cost double precision NOT NULL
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
    created_at bigint NOT NULL,
    index_version integer DEFAULT 1 NOT NULL,
    languages integer DEFAULT 0 NOT NULL,
    origin bigint,
    replaces bigint,
    keeps_vectors integer DEFAULT 0 NOT NULL,
    rebuilder text,
    rebuild_error text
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
    updated_at bigint NOT NULL,
    origin bigint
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
CREATE TABLE public.knowledge_postings (
    id bigint NOT NULL,
    words integer NOT NULL,
    namespace text NOT NULL,
    repeats bigint[] NOT NULL,
    terms bigint[] NOT NULL
)
WITH (toast_tuple_target='8160');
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
    embedding real[] NOT NULL,
    base bigint
);
CREATE TABLE public.messages (
    namespace text NOT NULL,
    conversation_id text NOT NULL,
    thread text NOT NULL,
    "position" integer NOT NULL,
    role text NOT NULL,
    run_id text NOT NULL,
    created_at bigint NOT NULL,
    content text NOT NULL,
    digest text COLLATE pg_catalog."C",
    attached text,
    replaced_at integer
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
CREATE TABLE public.reply_keys (
    namespace text NOT NULL,
    idempotency_key text NOT NULL,
    request_digest text NOT NULL,
    run_id text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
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
    trace text,
    batch_id text COLLATE pg_catalog."C",
    hold text,
    held_under text,
    question_bytes integer,
    tokens text,
    key_id text,
    usage text,
    score double precision,
    feedback text
);
CREATE TABLE public.undelivered_runs (
    run_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.usage_changes (
    id bigint NOT NULL,
    namespace text NOT NULL,
    user_id text,
    usage text NOT NULL,
    score double precision,
    old_usage text,
    old_score double precision
);
CREATE SEQUENCE public.usage_changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.usage_changes_id_seq OWNED BY public.usage_changes.id;
CREATE TABLE public.usage_state (
    revision bigint NOT NULL,
    uncounted_up_to text COLLATE pg_catalog."C"
);
CREATE TABLE public.usage_totals (
    id text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL,
    level text NOT NULL,
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    chain_name text,
    key_id text,
    totals text NOT NULL
);
CREATE TABLE public.webhook_secrets (
    namespace text NOT NULL,
    secret text NOT NULL
);
CREATE TABLE public.webhooks (
    id text NOT NULL,
    namespace text NOT NULL,
    run_id text COLLATE pg_catalog."C",
    url text NOT NULL,
    credential text,
    tries integer DEFAULT 0 NOT NULL,
    due_at bigint NOT NULL,
    body text NOT NULL,
    batch_id text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY public.usage_changes ALTER COLUMN id SET DEFAULT nextval('public.usage_changes_id_seq'::regclass);
INSERT INTO public.arcadia_objects VALUES ('default', 'LLMChain', 'imported', '{"temperature":0.2}', NULL);
INSERT INTO public.chain_aliases VALUES ('default', 'greet', 'live', 1, NULL, NULL);
INSERT INTO public.chain_pins VALUES ('default', 'pinned', 1, 'greet', 1);
INSERT INTO public.chain_versions VALUES ('default', 'greet', 1, 'sha256:cc6d7a09eaf07a842fc954f799345cdc60ba6e3cad5565dc580111f9bfc33dbb', 1798211040531, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Hello {{name}}"}}');
INSERT INTO public.chain_versions VALUES ('default', 'pinned', 1, 'sha256:c632e1ae5c5aab3bb59098772213a9c2e8d32952e48855109e80aaae1d123cd2', 1798211040598, NULL, '{"type":"ref","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"ref","chain":"greet@1"}');
INSERT INTO public.chain_versions VALUES ('default', 'greet', 2, 'sha256:76476325b87c74d2dea1c394a9e924ad4f4d61bfea04ad81fd1d094c72b852c3', 1798211040620, NULL, '{"type":"transform","input_schema":{"type":"object","properties":{"name":{}},"required":["name"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":0,"warnings":[]}', '{"type":"transform","output":{"output":"Goodbye {{name}}"}}');
INSERT INTO public.chain_versions VALUES ('default', 'talk', 1, 'sha256:d9fdcd81e7f41ba516ec8764fdd489541eef07b7ebc1c5c4943fda4826fad30c', 1798211040661, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","memory":{},"steps":[{"type":"llm","name":"scribe","memory":{"scope":"own"}}]}');
INSERT INTO public.chain_versions VALUES ('default', 'refund', 1, 'sha256:c7e107b4aaccb8e4e30c5eff4074a28fe4c45cd7efdd9755d97cd0516c96b664', 1798211040704, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{},"status":{"type":"integer"}},"required":["output","status"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/reserve","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"},{"type":"approval","message":"Pay {{input}}?"},{"type":"http","method":"POST","url":"/pay","credential":"shop","body":{"note":"{{input}}"}}]}');
INSERT INTO public.chain_versions VALUES ('default', 'order', 1, 'sha256:01c61546faa93c25cb61b445e4bd5489500c117d9fea55b7798459d7e12e53b6', 1798211040744, NULL, '{"type":"pipeline","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"pipeline","steps":[{"type":"http","method":"POST","url":"/order","credential":"shop","body":{"note":"{{input}}"}},{"type":"llm"}]}');
INSERT INTO public.chain_versions VALUES ('default', 'imported', 1, 'sha256:31f404ba85812442daf2b07a19e4c8b31f2fd806238e7e136e0247854f907fd4', 1798211041008, NULL, '{"type":"llm","input_schema":{"type":"object","properties":{"input":{}},"required":["input"]},"output_schema":{"type":"object","properties":{"output":{"type":"string"}},"required":["output"]},"max_model_calls":1,"warnings":[]}', '{"type":"llm","temperature":0.2,"max_tokens":2048,"memory":{"window":5}}');
INSERT INTO public.chains VALUES ('default', 'pinned', 1, '01a2adba-f556-7308-899c-0eff96e65570');
INSERT INTO public.chains VALUES ('default', 'greet', 2, '01a2adba-f56c-7566-a2d5-02814a903eb5');
INSERT INTO public.chains VALUES ('default', 'talk', 1, '01a2adba-f595-7585-b72e-1364353f70ff');
INSERT INTO public.chains VALUES ('default', 'refund', 1, '01a2adba-f5c0-76ac-ab05-5b035da78ce7');
INSERT INTO public.chains VALUES ('default', 'order', 1, '01a2adba-f5e8-756d-9d4b-5154c01c2c6d');
INSERT INTO public.chains VALUES ('default', 'imported', 1, '01a2adba-f6f0-745f-adff-2e01c266a303');
INSERT INTO public.conversations VALUES ('default', '01a2adba-f8f5-71bb-abe7-6864416e5937', 'talk', 'ada', '01a2adba-f8fb-76be-9671-eca5c5fb26b1', 1798211041531, 1798211041531, NULL, 'I am Ada');
INSERT INTO public.journal VALUES ('default', '01a2adba-f93e-738c-9920-d2dfe257fbf5', '#0000001.0000001', 'v2{"entries":[{"key":"/@0","type":"model","request":{"messages":[{"role":"user","content":"Odd text"}]},"started_at":1798211041603,"model":{"name":"scripted","id":"scripted"},"reply":{"text":"Nul \u0000 and ''quotes'' ; 😀","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":3}]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f93e-738c-9920-d2dfe257fbf5', '#0000001.0000002', 'v2{"epoch":1,"entries":[],"steps":[{"key":"","path":"/","type":"llm","pointer":"","status":"succeeded","inputs":{"input":"Odd text"},"outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"started_at":1798211041603,"duration_ms":6,"opened":1,"closed":2}]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f95e-7018-8d0b-b79e8b031142', '#0000001.0000001', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798211041632,"unsafe":{"place":"/0","purpose":""}}]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f95e-7018-8d0b-b79e8b031142', '#0000001.0000002', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/reserve","credential":"shop","body":"{\"note\":\"order 7\"}","headers":{"content-type":"application/json"}},"started_at":1798211041636,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":10}]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f95e-7018-8d0b-b79e8b031142', '#0000001.0000003', 'v2{"epoch":1,"entries":[{"key":"/1/@0","type":"model","request":{"messages":[{"role":"user","content":"{\"ok\":true}"}]},"started_at":1798211041653,"model":{"name":"scripted","id":"scripted"},"reply":{"text":"twenty","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":2},{"key":"/2/@0","type":"approval","request":{"path":"/2","message":"Pay twenty?","outputs":{}},"started_at":1798211041656}],"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"waiting","inputs":{"input":"order 7"},"started_at":1798211041630,"duration_ms":26,"opened":1,"closed":8},{"key":"/0","path":"/0","type":"http","pointer":"/steps/0","status":"succeeded","inputs":{"input":"order 7"},"outputs":{"output":{"ok":true},"status":200},"started_at":1798211041630,"duration_ms":23,"opened":2,"closed":3},{"key":"/1","path":"/1","type":"llm","pointer":"/steps/1","status":"succeeded","inputs":{"input":{"ok":true}},"outputs":{"output":"twenty"},"started_at":1798211041653,"duration_ms":2,"opened":4,"closed":5},{"key":"/2","path":"/2","type":"approval","pointer":"/steps/2","status":"waiting","inputs":{"input":"twenty"},"started_at":1798211041655,"duration_ms":1,"opened":6,"closed":7}]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f95e-7018-8d0b-b79e8b031142', '#0000001.0000003~', 'v2{"epoch":1,"questions":["/2/@0"]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f982-730d-ba07-938785e5e42d', '#0000001.0000001', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/order","credential":"shop","body":"{\"note\":\"a lamp\"}","headers":{"content-type":"application/json"}},"started_at":1798211041674,"unsafe":{"place":"/0","purpose":""}}]}');
INSERT INTO public.journal VALUES ('default', '01a2adba-f982-730d-ba07-938785e5e42d', '#0000001.0000002', 'v2{"entries":[{"key":"/0/@0","type":"http","request":{"method":"POST","url":"http://API_HOST/order","credential":"shop","body":"{\"note\":\"a lamp\"}","headers":{"content-type":"application/json"}},"started_at":1798211041675,"unsafe":{"place":"/0","purpose":""},"reply":{"status":200,"content_type":"application/json","body":"{\"ok\":true}","cut":false},"duration_ms":4}]}');
INSERT INTO public.key_revocations VALUES (0);
INSERT INTO public.knowledge_bases OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'rules', 1000, 150, 'embedder', 'embedder', 3, 0, 'Os0TPzrNEz86zRM/', 2, 2, 19, 1798211041057, 2, 1, NULL, NULL, 0, NULL, NULL);
INSERT INTO public.knowledge_chunks VALUES (4194304, 'default', NULL, 'Refunds
A refund takes five days.');
INSERT INTO public.knowledge_chunks VALUES (8388608, 'default', NULL, 'A parcel is sent at noon. 包裹中午寄出。');
INSERT INTO public.knowledge_documents OVERRIDING SYSTEM VALUE VALUES (1, 'default', 1, 'refunds', 'live', 'fa1ea4de-5084-471a-9772-603ef8a03bda', 'markdown', 36, '8b4453b69e63c130ffc462f2dc48f5737708325f727a61b89bad54f16f7c5921', NULL, 1, '{"team":"care"}', NULL, 1798211041478, NULL);
INSERT INTO public.knowledge_documents OVERRIDING SYSTEM VALUE VALUES (2, 'default', 1, 'parcels', 'live', '131e93f8-6ee8-428e-b536-8f29e023c193', 'markdown', 47, '9c35f0e6dabb74c09f60c7334c8c9def69fd80c9c4c86e2011a1fa15aca93ed8', NULL, 1, NULL, NULL, 1798211041513, NULL);
INSERT INTO public.knowledge_labels VALUES ('default', 'gXmZM1vOEzgxmSpkHxw4Yi', 1);
INSERT INTO public.knowledge_postings VALUES (4194304, 5, 'default', '{-4568992076558863362}', '{-4568992076558863362,-8026599932450632275,-6875377786447017990,787898937150733138}');
INSERT INTO public.knowledge_postings VALUES (8388608, 14, 'default', '{}', '{-9169167419769037419,-1687619514659912238,3487066782108300470,-5023180533090580551,-8292098423517430366,-1525048429227599157,5179210123328725238,-2830059199262160804,4293074295841059357,-1429858049374210646,2435978273528070854,2226569010441316516,-9133368156248015083,-6358029650166802726}');
INSERT INTO public.knowledge_sketches VALUES ('default', 1, 4194304, 5, B'100');
INSERT INTO public.knowledge_sketches VALUES ('default', 1, 8388608, 14, B'010');
INSERT INTO public.knowledge_vectors VALUES (4194304, 'default', '{2.1,0.1,0.1}', 1);
INSERT INTO public.knowledge_vectors VALUES (8388608, 'default', '{0.1,1.1,0.1}', 1);
INSERT INTO public.messages VALUES ('default', '01a2adba-f8f5-71bb-abe7-6864416e5937', '', 1, 'user', '01a2adba-f8fb-76be-9671-eca5c5fb26b1', 1798211041579, 'I am Ada', NULL, NULL, NULL);
INSERT INTO public.messages VALUES ('default', '01a2adba-f8f5-71bb-abe7-6864416e5937', '', 2, 'assistant', '01a2adba-f8fb-76be-9671-eca5c5fb26b1', 1798211041579, 'Hello Ada', NULL, NULL, NULL);
INSERT INTO public.messages VALUES ('default', '01a2adba-f8f5-71bb-abe7-6864416e5937', 'scribe', 1, 'user', '01a2adba-f8fb-76be-9671-eca5c5fb26b1', 1798211041579, 'I am Ada', NULL, NULL, NULL);
INSERT INTO public.messages VALUES ('default', '01a2adba-f8f5-71bb-abe7-6864416e5937', 'scribe', 2, 'assistant', '01a2adba-f8fb-76be-9671-eca5c5fb26b1', 1798211041579, 'Hello Ada', NULL, NULL, NULL);
INSERT INTO public.migrations VALUES (1, 'runs');
INSERT INTO public.migrations VALUES (2, 'knowledge');
INSERT INTO public.migrations VALUES (3, 'replicas');
INSERT INTO public.migrations VALUES (4, 'webhooks');
INSERT INTO public.migrations VALUES (5, 'arcadia');
INSERT INTO public.migrations VALUES (6, 'evaluation');
INSERT INTO public.migrations VALUES (7, 'queues');
INSERT INTO public.migrations VALUES (8, 'search');
INSERT INTO public.migrations VALUES (9, 'blobs');
INSERT INTO public.migrations VALUES (10, 'conversations');
INSERT INTO public.migrations VALUES (11, 'tokens');
INSERT INTO public.migrations VALUES (12, 'keys');
INSERT INTO public.migrations VALUES (13, 'files');
INSERT INTO public.migrations VALUES (14, 'optimizations');
INSERT INTO public.migrations VALUES (15, 'production');
INSERT INTO public.migrations VALUES (16, 'replaced turns');
INSERT INTO public.replicas VALUES ('aef98446-44a7-4c57-85ee-5640f5200878', '2026-12-25 15:04:01.51316+00', '2026-12-25 15:04:00.267002+00');
INSERT INTO public.run_metadata VALUES ('default', 'ticket', '7', '01a2adba-f93e-738c-9920-d2dfe257fbf5');
INSERT INTO public.runs VALUES ('01a2adba-f8fb-76be-9671-eca5c5fb26b1', 'default', 'succeeded', 'talk', 1, 'ada', '01a2adba-f8f5-71bb-abe7-6864416e5937', NULL, NULL, 0, 2, NULL, 0, 0, 0, 0, 1798211041581, '{"id":"01a2adba-f8fb-76be-9671-eca5c5fb26b1","chain":{"name":"talk","version":1},"status":"succeeded","conversation_id":"01a2adba-f8f5-71bb-abe7-6864416e5937","user":"ada","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T15:04:01.531Z","text":"Hello Ada","outputs":{"output":"Hello Ada"},"finished_at":"2026-12-25T15:04:01.579Z"}', '{"inputs":{"input":"I am Ada"},"message":"I am Ada","origin":{"request_id":"e8a69ab7-c"}}', 'v2{"epoch":1,"entries":[{"key":"/0/@0","type":"model","request":{"messages":[{"role":"user","content":"I am Ada"}]},"started_at":1798211041544,"model":{"name":"scripted","id":"scripted"},"reply":{"text":"Hello Ada","model":"scripted","finish_reason":"stop","input_tokens":10,"output_tokens":5},"duration_ms":8}],"steps":[{"key":"","path":"/","type":"pipeline","pointer":"","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798211041542,"duration_ms":36,"opened":1,"closed":4},{"key":"/0","path":"/scribe","type":"llm","pointer":"/steps/0","status":"succeeded","inputs":{"input":"I am Ada"},"outputs":{"output":"Hello Ada"},"started_at":1798211041542,"duration_ms":36,"opened":2,"closed":3}],"read":[["",0,0],["scribe",0,0]]}', NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"chain":"talk","version":1,"ms":44,"models":[["scripted",[1,10,5]]]}', NULL, NULL);
INSERT INTO public.runs VALUES ('01a2adba-f93e-738c-9920-d2dfe257fbf5', 'default', 'succeeded', NULL, NULL, NULL, NULL, 'once', '2ff23ccb9a5f5144f4fa89251479aa026f5687f0a147b107a118cbfac9c4be56', 1, 2, NULL, 0, 0, 0, 4, 1798211041609, '{"id":"01a2adba-f93e-738c-9920-d2dfe257fbf5","status":"succeeded","metadata":{"ticket":"7"},"usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T15:04:01.598Z","text":"Nul \u0000 and ''quotes'' ; 😀","outputs":{"output":"Nul \u0000 and ''quotes'' ; 😀"},"finished_at":"2026-12-25T15:04:01.609Z"}', '{"inputs":{"input":"Odd text"},"spec":{"type":"llm"},"origin":{"request_id":"e8a69ab7-d"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"ms":7,"models":[["scripted",[1,10,5]]]}', NULL, NULL);
INSERT INTO public.runs VALUES ('01a2adba-f951-72e4-8f65-c1c0eea4c31e', 'default', 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798211041618, '{"id":"01a2adba-f951-72e4-8f65-c1c0eea4c31e","status":"failed","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:04:01.617Z","error":{"code":"chain_failed","message":"No.","path":"/"},"finished_at":"2026-12-25T15:04:01.618Z"}', '{"inputs":{},"spec":{"type":"fail","message":"No."},"origin":{"request_id":"e8a69ab7-e"}}', 'v2{"epoch":1,"entries":[],"steps":[{"key":"","path":"/","type":"fail","pointer":"","status":"failed","inputs":{},"error":{"code":"chain_failed","message":"No.","path":"/"},"started_at":1798211041617,"duration_ms":1,"opened":1,"closed":2}]}', NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"failed":true,"ms":1,"models":[]}', NULL, NULL);
INSERT INTO public.runs VALUES ('01a2adba-f982-730d-ba07-938785e5e42d', 'default', 'running', 'order', 1, NULL, NULL, NULL, NULL, 1, 1, 'aef98446-44a7-4c57-85ee-5640f5200878', 0, 0, 1, 6, 1798211041672, '{"id":"01a2adba-f982-730d-ba07-938785e5e42d","chain":{"name":"order","version":1},"status":"queued","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:04:01.666Z"}', '{"inputs":{"input":"a lamp"},"origin":{"request_id":"e8a69ab7-g"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.runs VALUES ('01a2adba-f9a2-773c-9173-7c7d0cffbeb3', 'default', 'succeeded', 'greet', 2, NULL, NULL, NULL, NULL, 0, 1, NULL, 0, 0, 0, 0, 1798211041699, '{"id":"01a2adba-f9a2-773c-9173-7c7d0cffbeb3","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:04:01.698Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T15:04:01.699Z"}', '{"inputs":{"name":"Bo"},"webhook":{"url":"http://API_HOST/hook"},"origin":{"request_id":"e8a69ab7-h"}}', 'v2{"epoch":1,"entries":[],"steps":[{"key":"","path":"/","type":"transform","pointer":"","status":"succeeded","inputs":{"name":"Bo"},"outputs":{"output":"Goodbye Bo"},"started_at":1798211041698,"duration_ms":1,"opened":1,"closed":2}]}', NULL, NULL, NULL, NULL, NULL, NULL, '{"day":20812,"chain":"greet","version":2,"ms":1,"models":[]}', NULL, NULL);
INSERT INTO public.runs VALUES ('01a2adba-f95e-7018-8d0b-b79e8b031142', 'default', 'waiting', 'refund', 1, NULL, NULL, NULL, NULL, 1, 1, NULL, 0, 0, 1, 26, 1798211041656, '{"id":"01a2adba-f95e-7018-8d0b-b79e8b031142","chain":{"name":"refund","version":1},"status":"waiting","usage":{"model_calls":1,"input_tokens":10,"output_tokens":5},"created_at":"2026-12-25T15:04:01.630Z","had_effects":true,"waiting_for":[{"id":"7b70e1d2727f8458","type":"approval","path":"/2","message":"Pay twenty?","outputs":{}}]}', '{"inputs":{"input":"order 7"},"origin":{"request_id":"e8a69ab7-f"}}', NULL, NULL, NULL, NULL, 0, NULL, NULL, '{"day":20812,"chain":"refund","version":1,"models":[["scripted",[1,10,5]]]}', NULL, NULL);
INSERT INTO public.usage_changes VALUES (1, 'default', 'ada', '{"day":20812,"chain":"talk","version":1,"ms":44,"models":[["scripted",[1,10,5]]]}', NULL, NULL, NULL);
INSERT INTO public.usage_changes VALUES (2, 'default', NULL, '{"day":20812,"ms":7,"models":[["scripted",[1,10,5]]]}', NULL, NULL, NULL);
INSERT INTO public.usage_changes VALUES (3, 'default', NULL, '{"day":20812,"failed":true,"ms":1,"models":[]}', NULL, NULL, NULL);
INSERT INTO public.usage_changes VALUES (4, 'default', NULL, '{"day":20812,"chain":"refund","version":1,"models":[["scripted",[1,10,5]]]}', NULL, NULL, NULL);
INSERT INTO public.usage_changes VALUES (5, 'default', NULL, '{"day":20812,"chain":"greet","version":2,"ms":1,"models":[]}', NULL, NULL, NULL);
INSERT INTO public.usage_state VALUES (0, NULL);
INSERT INTO public.webhook_secrets VALUES ('default', 'whsec_hv9reQ/cEmVoonUeKrF+QGEBk60Mt3iOFw8jU3MUdeE=');
INSERT INTO public.webhooks VALUES ('msg_01a2adba-f9a3-74d7-bdc0-a155a4c622f1', 'default', '01a2adba-f9a2-773c-9173-7c7d0cffbeb3', 'http://API_HOST/hook', NULL, 1, 1798211046957, '{"id":"01a2adba-f9a2-773c-9173-7c7d0cffbeb3","chain":{"name":"greet","version":2},"status":"succeeded","usage":{"model_calls":0,"input_tokens":0,"output_tokens":0},"created_at":"2026-12-25T15:04:01.698Z","text":"Goodbye Bo","outputs":{"output":"Goodbye Bo"},"finished_at":"2026-12-25T15:04:01.699Z"}', NULL);
SELECT pg_catalog.setval('public.knowledge_bases_id_seq', 1, true);
SELECT pg_catalog.setval('public.knowledge_documents_id_seq', 2, true);
SELECT pg_catalog.setval('public.usage_changes_id_seq', 5, true);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.arcadia_objects
    ADD CONSTRAINT arcadia_objects_pkey PRIMARY KEY (namespace, kind, name);
ALTER TABLE ONLY public.batch_cases
    ADD CONSTRAINT batch_cases_pkey PRIMARY KEY (batch_id, "position");
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (namespace, digest);
ALTER TABLE ONLY public.case_lists
    ADD CONSTRAINT case_lists_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.case_vectors
    ADD CONSTRAINT case_vectors_pkey PRIMARY KEY (list_id, "position", kind);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (list_id, "position");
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
ALTER TABLE ONLY public.dataset_versions
    ADD CONSTRAINT dataset_versions_pkey PRIMARY KEY (namespace, name, version);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT datasets_pkey PRIMARY KEY (namespace, name);
ALTER TABLE ONLY public.file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (namespace, digest, "position");
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (run_id, key);
ALTER TABLE ONLY public.key_spending
    ADD CONSTRAINT key_spending_pkey PRIMARY KEY (key_id, period);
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
ALTER TABLE ONLY public.knowledge_postings
    ADD CONSTRAINT knowledge_postings_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY public.reply_keys
    ADD CONSTRAINT reply_keys_pkey PRIMARY KEY (namespace, idempotency_key);
ALTER TABLE ONLY public.run_metadata
    ADD CONSTRAINT run_metadata_pkey PRIMARY KEY (run_id, name);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.undelivered_runs
    ADD CONSTRAINT undelivered_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.usage_changes
    ADD CONSTRAINT usage_changes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.usage_totals
    ADD CONSTRAINT usage_totals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_secrets
    ADD CONSTRAINT webhook_secrets_pkey PRIMARY KEY (namespace);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX batch_cases_by_id ON public.batch_cases USING btree (batch_id, case_id);
CREATE INDEX batch_cases_by_inputs ON public.batch_cases USING btree (batch_id, inputs_digest);
CREATE INDEX batch_cases_by_user ON public.batch_cases USING btree (namespace, user_id) WHERE (user_id IS NOT NULL);
CREATE INDEX batches_by_age ON public.batches USING btree (namespace, id);
CREATE UNIQUE INDEX batches_by_key ON public.batches USING btree (namespace, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX batches_by_parent ON public.batches USING btree (parent_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX batches_by_status ON public.batches USING btree (status, changed_at);
CREATE INDEX cancelled_runs ON public.runs USING btree (namespace, id) WHERE (status = 'cancelled'::text);
CREATE UNIQUE INDEX cases_by_id ON public.cases USING btree (list_id, case_id);
CREATE INDEX cases_by_user ON public.cases USING btree (namespace, user_id) WHERE (user_id IS NOT NULL);
CREATE INDEX chain_pins_by_target ON public.chain_pins USING btree (namespace, pinned_name, pinned_version);
CREATE INDEX chains_by_change ON public.chains USING btree (namespace, change_id);
CREATE INDEX conversations_by_age ON public.conversations USING btree (namespace, first_run_id);
CREATE INDEX conversations_by_user ON public.conversations USING btree (namespace, user_id, first_run_id);
CREATE INDEX dataset_versions_by_list ON public.dataset_versions USING btree (list_id);
CREATE INDEX deleted_chain_versions ON public.chain_versions USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);
CREATE INDEX failed_runs ON public.runs USING btree (namespace, id) WHERE (status = 'failed'::text);
CREATE INDEX files_by_blob ON public.files USING btree (namespace, digest);
CREATE INDEX files_by_conversation ON public.files USING btree (namespace, conversation_id) WHERE (conversation_id IS NOT NULL);
CREATE INDEX files_by_user ON public.files USING btree (namespace, user_id) WHERE (user_id IS NOT NULL);
CREATE INDEX held_runs ON public.runs USING btree (held_under) WHERE ((status = 'queued'::text) AND (held_under IS NOT NULL));
CREATE UNIQUE INDEX holds_by_batch ON public.blob_holds USING btree (batch_id, digest, COALESCE(case_user, ''::text)) WHERE (batch_id IS NOT NULL);
CREATE INDEX holds_by_blob ON public.blob_holds USING btree (namespace, digest);
CREATE INDEX holds_by_case_user ON public.blob_holds USING btree (namespace, case_user) WHERE (case_user IS NOT NULL);
CREATE UNIQUE INDEX holds_by_conversation ON public.blob_holds USING btree (namespace, conversation_id, digest) WHERE (conversation_id IS NOT NULL);
CREATE INDEX holds_by_file ON public.blob_holds USING btree (file_id) WHERE (file_id IS NOT NULL);
CREATE UNIQUE INDEX holds_by_list ON public.blob_holds USING btree (list_id, digest, COALESCE(case_user, ''::text)) WHERE (list_id IS NOT NULL);
CREATE UNIQUE INDEX holds_by_run ON public.blob_holds USING btree (run_id, digest) WHERE (run_id IS NOT NULL);
CREATE INDEX keys_by_age ON public.api_keys USING btree (namespace, id);
CREATE INDEX keys_by_expiry ON public.api_keys USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX keys_by_parent ON public.api_keys USING btree (parent_id, id) WHERE (parent_id IS NOT NULL);
CREATE INDEX keys_by_user ON public.api_keys USING btree (namespace, user_id, id) WHERE (user_id IS NOT NULL);
CREATE INDEX knowledge_bases_deleted ON public.knowledge_bases USING btree (id) WHERE (name IS NULL);
CREATE UNIQUE INDEX knowledge_bases_rebuilds ON public.knowledge_bases USING btree (replaces) WHERE (replaces IS NOT NULL);
CREATE INDEX knowledge_documents_hidden ON public.knowledge_documents USING btree (base, id) WHERE (state <> 'live'::text);
CREATE INDEX knowledge_documents_in_order ON public.knowledge_documents USING btree (base, COALESCE(origin, id));
CREATE INDEX knowledge_documents_listed ON public.knowledge_documents USING btree (base, id);
CREATE UNIQUE INDEX knowledge_documents_live ON public.knowledge_documents USING btree (base, name) WHERE (state = 'live'::text);
CREATE INDEX knowledge_labels_of_document ON public.knowledge_labels USING btree (document);
CREATE INDEX knowledge_postings_inverted ON public.knowledge_postings USING gin (terms) WITH (gin_pending_list_limit='256');
CREATE INDEX knowledge_terms_inverted ON public.knowledge_terms USING gin (terms) WITH (gin_pending_list_limit='1024');
CREATE UNIQUE INDEX one_turn_at_a_time ON public.runs USING btree (namespace, conversation_id) WHERE ((conversation_id IS NOT NULL) AND (status = ANY (ARRAY['queued'::text, 'running'::text, 'waiting'::text])));
CREATE INDEX queued_runs ON public.runs USING btree (id) WHERE (status = 'queued'::text);
CREATE INDEX queued_runs_by_namespace ON public.runs USING btree (namespace, id) WHERE ((status = 'queued'::text) AND (hold IS NULL));
CREATE INDEX reply_keys_by_run ON public.reply_keys USING btree (run_id);
CREATE INDEX running_runs ON public.runs USING btree (owner) WHERE (status = 'running'::text);
CREATE INDEX runs_by_age ON public.runs USING btree (namespace, id);
CREATE INDEX runs_by_batch ON public.runs USING btree (batch_id, id) WHERE (batch_id IS NOT NULL);
CREATE INDEX runs_by_chain ON public.runs USING btree (namespace, chain_name, id);
CREATE INDEX runs_by_conversation ON public.runs USING btree (namespace, conversation_id, id) WHERE (conversation_id IS NOT NULL);
CREATE UNIQUE INDEX runs_by_key ON public.runs USING btree (namespace, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX runs_by_metadata ON public.run_metadata USING btree (namespace, name, value, run_id);
CREATE INDEX runs_by_user ON public.runs USING btree (namespace, user_id, id) WHERE (user_id IS NOT NULL);
CREATE INDEX scored_runs ON public.runs USING btree (namespace, id, score) WHERE (score IS NOT NULL);
CREATE INDEX started_batch_cases ON public.batch_cases USING btree (batch_id, "position") WHERE ((state = 'pending'::text) AND (last_run_id IS NOT NULL));
CREATE INDEX usage_by_owner ON public.usage_totals USING btree (namespace, level, owner, day);
CREATE INDEX waiting_runs ON public.runs USING btree (changed_at) WHERE (status = 'waiting'::text);
CREATE INDEX webhooks_by_namespace ON public.webhooks USING btree (namespace, due_at);
CREATE INDEX webhooks_by_run ON public.webhooks USING btree (run_id);
CREATE TRIGGER count_changed_run AFTER UPDATE OF usage, score ON public.runs FOR EACH ROW WHEN ((new.usage IS NOT NULL)) EXECUTE FUNCTION public.count_run();
CREATE TRIGGER count_new_run AFTER INSERT ON public.runs FOR EACH ROW WHEN ((new.usage IS NOT NULL)) EXECUTE FUNCTION public.count_run();
CREATE TRIGGER drop_unheld_blob AFTER DELETE ON public.blob_holds FOR EACH ROW EXECUTE FUNCTION public.drop_unheld_blob();
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES public.api_keys(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.batch_cases
    ADD CONSTRAINT batch_cases_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES public.batches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.blob_holds
    ADD CONSTRAINT blob_holds_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES public.batches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.blob_holds
    ADD CONSTRAINT blob_holds_list_id_fkey FOREIGN KEY (list_id) REFERENCES public.case_lists(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.blob_holds
    ADD CONSTRAINT blob_holds_namespace_conversation_id_fkey FOREIGN KEY (namespace, conversation_id) REFERENCES public.conversations(namespace, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.blob_holds
    ADD CONSTRAINT blob_holds_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.case_vectors
    ADD CONSTRAINT case_vectors_list_id_position_fkey FOREIGN KEY (list_id, "position") REFERENCES public.cases(list_id, "position") ON DELETE CASCADE;
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_list_id_fkey FOREIGN KEY (list_id) REFERENCES public.case_lists(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.chain_pins
    ADD CONSTRAINT chain_pins_namespace_name_version_fkey FOREIGN KEY (namespace, name, version) REFERENCES public.chain_versions(namespace, name, version) ON DELETE CASCADE;
ALTER TABLE ONLY public.dataset_versions
    ADD CONSTRAINT dataset_versions_list_id_fkey FOREIGN KEY (list_id) REFERENCES public.case_lists(id);
ALTER TABLE ONLY public.file_pieces
    ADD CONSTRAINT file_pieces_namespace_digest_fkey FOREIGN KEY (namespace, digest) REFERENCES public.blobs(namespace, digest) ON DELETE CASCADE;
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_namespace_digest_fkey FOREIGN KEY (namespace, digest) REFERENCES public.blobs(namespace, digest) ON DELETE CASCADE;
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_namespace_conversation_id_fkey FOREIGN KEY (namespace, conversation_id) REFERENCES public.conversations(namespace, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reply_keys
    ADD CONSTRAINT reply_keys_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.run_metadata
    ADD CONSTRAINT run_metadata_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_namespace_conversation_id_fkey FOREIGN KEY (namespace, conversation_id) REFERENCES public.conversations(namespace, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.undelivered_runs
    ADD CONSTRAINT undelivered_runs_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES public.batches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
