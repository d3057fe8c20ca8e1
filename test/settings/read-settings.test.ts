import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../src/service/settings/read-settings.js";

function read(environment = {}, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "chainyard-settings-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  const settings = readSettings(environment, folder);
  return { ...settings, data: settings.data.replace(folder, ".") };
}
const withFile = (yaml, environment = {}) => read(environment, { "chainyard.yaml": yaml });

describe("variables", () => {
  test("nothing need be set, and an empty variable is unset", () => {
    expect(read({ HOME: "/home/ada", XDG_CACHE_HOME: "/cache", PORT: "", CHAINYARD_API_KEY: " " })).toMatchObject({
      ...{ host: "127.0.0.1", port: 8081, log_level: "info", production: false, api_key: undefined, keys: [] },
      ...{ data: "./data", model_cache: "/cache/chainyard/models", limits: { json_depth: 128 } },
    });
  });

  test("each variable is read", () => {
    const environment = {
      ...{
        HOST: "[::]",
        PORT: "0",
        LOG_LEVEL: "WARN",
        NODE_ENV: "production",
        CHAINYARD_API_KEY: "k\r",
        HOME: "/home/ada",
      },
      ...{
        CHAINYARD_DATA: "~/yard",
        DATABASE_URL: "postgres://db/yard",
        CHAINYARD_MODEL: "a",
        CHAINYARD_EMBEDDING_MODEL: "b",
      },
      CHAINYARD_ALLOW_HOSTS: "Shop.internal, 10.0.0.5:80,[::1]:8080,",
    };
    expect(read(environment)).toMatchObject({
      ...{ host: "::", port: 0, log_level: "warn", production: true, api_key: "k", data: "/home/ada/yard" },
      ...{ database_url: "postgres://db/yard", default_model: "a", default_embedding_model: "b" },
      allow_hosts: ["shop.internal", "10.0.0.5:80", "[::1]:8080"],
    });
  });

  test("the environment wins over .env", () => {
    expect(read({ PORT: "1", CHAINYARD_MODEL: "" }, { ".env": "PORT=2\nCHAINYARD_MODEL=m" })).toMatchObject({
      port: 1,
      default_model: "m",
    });
  });

  test.each([
    ["export CHAINYARD_MODEL=a#b # note", "a#b"],
    ['  CHAINYARD_MODEL = "a \\"b\\" # c" # note', 'a "b" # c'],
    ["CHAINYARD_MODEL='C:\\new=$x'", "C:\\new=$x"],
    ["CHAINYARD_MODEL=“a”", "a"],
    ['PEM="one\ntwo"\nCHAINYARD_MODEL=a', "a"],
    ["CHAINYARD_MODEL= # none", undefined],
  ])(".env may say %j", (line, model) => {
    expect(read({}, { ".env": `# settings\n\n${line}\n` }).default_model).toBe(model);
  });

  test("OPENAI_* make the default provider, and their key never goes to the file's server", () => {
    const file = "providers: { default: { base_url: 'https://file.example/v1', api_key: own } }";
    expect(read().providers).toEqual({});
    expect(read({ OPENAI_API_KEY: "k" }).providers.default).toMatchObject({
      base_url: "https://api.openai.com/v1",
      api_key: "k",
    });
    expect(withFile(file, { OPENAI_API_KEY: "k" }).providers.default.api_key).toBe("own");
    expect(withFile(file, { OPENAI_BASE_URL: "http://localhost:1/v1" }).providers.default).toMatchObject({
      base_url: "http://localhost:1/v1",
      api_key: undefined,
    });
  });
});

describe("the file", () => {
  const yaml = "keys:\n  - key: ${KEY}\n    name: Zoë\n    requests_per_minute: ${RATE:-60}\nmodels:\n  # none yet\n";
  const key = { key: "12345", name: "Zoë", namespace: "default", scopes: ["run", "read"], requests_per_minute: 60 };

  test.each([
    ["clean", (text) => text],
    ["with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["as windows-1252", (text) => Buffer.from(text, "latin1")],
  ])("saved %s, it and .env are read", (_how, save) => {
    expect(read({}, { "chainyard.yaml": save(yaml), ".env": save("KEY=12345\n") }).keys).toEqual([key]);
  });

  test("a variable's value is text, never YAML or another variable", () => {
    const { commands } = withFile('commands: { a: { argv: ["${A}", "$${HOME} $1"] } }', { A: "x: [${B}] $& #" });
    expect(commands.a.argv).toEqual(["x: [${B}] $& #", "${HOME} $1"]);
  });

  test("CHAINYARD_CONFIG names another file", () => {
    const files = { "other.json": '{"limits": {"live_runs": 7}}', "chainyard.yaml": "broken: [" };
    expect(read({ CHAINYARD_CONFIG: "other.json" }, files).limits.live_runs).toBe(7);
  });
});

describe("a wrong setting is one line that says where, with no secret", () => {
  const oneLine = (start) =>
    expect.objectContaining({ message: expect.toSatisfy((text) => text.startsWith(start) && !/\n|s3cret/.test(text)) });

  test.each([
    [{ PORT: "65536" }, "PORT must be a number from 0 to 65535."],
    [{ HOST: "localhost:8081" }, "HOST must be an address"],
    [{ HOST: "0.0.0.0" }, "HOST is 0.0.0.0, which other machines may reach"],
    [{ LOG_LEVEL: "warning" }, 'LOG_LEVEL must be "fatal", "error", "warn"'],
    [{ OPENAI_BASE_URL: "localhost:11434/s3cret" }, "OPENAI_BASE_URL must be a full URL"],
    [{ DATABASE_URL: "mysql://a:s3cret@db" }, "DATABASE_URL must start with postgres://"],
    [{ CHAINYARD_API_KEY: "my s3cret" }, "CHAINYARD_API_KEY must be ASCII"],
    [{ CHAINYARD_ALLOW_HOSTS: "a,http://b:s3cret@c" }, "CHAINYARD_ALLOW_HOSTS: entry 2"],
    [{ CHAINYARD_ALLOW_HOSTS: "*.internal" }, "CHAINYARD_ALLOW_HOSTS: entry 1"],
    [{ CHAINYARD_ALLOW_HOSTS: "10.0.0.0/8" }, "CHAINYARD_ALLOW_HOSTS: entry 1"],
    [{ CHAINYARD_CONFIG: "missing.yaml" }, "CHAINYARD_CONFIG names "],
  ])("%o", (environment, start) => expect(() => read(environment)).toThrow(oneLine(start)));

  test.each([
    ["A=1\ns3cret", ".env:2: expected NAME=value"],
    ['\nA="s3cret\nB=1', ".env:2: the quote that opens A's value is never closed."],
    ["A='s3cret'x", ".env:1: there is more text"],
  ])(".env %j", (text, start) => expect(() => read({}, { ".env": text })).toThrow(oneLine(start)));

  test.each([
    ["limits:\n\tlive_runs: 1", "2:1: invalid YAML: YAML is indented with spaces"],
    ["keys: [{ key: ${KEY} }]", "1:16: invalid YAML: inside { } or [ ]"],
    ["keys:\n  - key: *s3cret", "2:10: invalid YAML"],
    ["keys:\n  - key: |s3cret", "2:11: invalid YAML"],
    ["keys: [{key:s3cret}]", "1: /keys/0/key:… is not a known field."],
    ["- s3cret", "1: expected sections"],
    ["\nmodel:", '2: /model is not a known field. Did you mean "models"?'],
    ["providers:\n  a:\n    baseurl: s3cret", '3: /providers/a/baseurl is not a known field. Did you mean "base_url"?'],
    ["limits:\n  request_bytes: 4MB", "2: /limits/request_bytes must be a number, not a string."],
    [
      "keys:\n  - key: ${SHOP_KYE}",
      '2: /keys/0/key needs the variable SHOP_KYE, which is not set. Did you mean "SHOP_KEY"?',
    ],
    ["keys:\n  - key: s3cret\n  - key: ${SHOP_KEY}", "3: /keys/1/key is the same as /keys/0/key."],
    [
      'credentials:\n  a:\n    origin: https://a.example\n    headers: { x: "s3cret\\n" }',
      "4: /credentials/a/headers/x must be one line",
    ],
    [
      "models:\n  a:\n    provider: locl",
      '3: /models/a/provider names "locl", which is not under providers. Did you mean "local"?',
    ],
    [
      "models:\n  a:\n    fallbacks: [constructor]",
      '3: /models/a/fallbacks/0 names "constructor", which is not under models.',
    ],
  ])("chainyard.yaml %j", (yaml, start) => {
    expect(() => withFile(yaml, { SHOP_KEY: "s3cret" })).toThrow(oneLine(`chainyard.yaml:${start}`));
  });

  test("once models are listed, a default model must be one of them", () => {
    expect(withFile("models: { fast: {} }", { CHAINYARD_MODEL: "fast" }).default_model).toBe("fast");
    expect(() => withFile("models: { fast: {} }", { CHAINYARD_MODEL: "fsat" })).toThrow(
      oneLine('CHAINYARD_MODEL names "fsat"'),
    );
  });
});

describe("providers of other protocols", () => {
  const keys = { ANTHROPIC_API_KEY: "claude-key", GEMINI_API_KEY: "gemini-key" };

  test.each([
    [{ CHAINYARD_MODEL: "claude-sonnet-4-5" }, { protocol: "anthropic", api_key: "claude-key" }],
    [{ CHAINYARD_MODEL: "gemini-2.5-flash" }, { protocol: "google", api_key: "gemini-key" }],
    [{ CHAINYARD_MODEL: "claude", ANTHROPIC_BASE_URL: "http://gateway/" }, { base_url: "http://gateway/v1" }],
    [{ CHAINYARD_MODEL: "claude", ANTHROPIC_BASE_URL: "http://gateway/v1/" }, { base_url: "http://gateway/v1" }],
    [{ CHAINYARD_MODEL: "claude", OPENAI_API_KEY: "key" }, { protocol: "openai" }],
  ])("need no file: %j", (environment, provider) => {
    expect(read({ ...keys, ...environment }).providers.default).toMatchObject(provider);
  });

  test.each([{}, { CHAINYARD_MODEL: "/models/mine.gguf" }])("leave a local model in place: %j", (environment) => {
    expect(read({ ...keys, ...environment }).providers).toEqual({});
  });

  test("take a key from the environment only to its maker's own address", () => {
    const yaml = "providers: {own: {protocol: anthropic}, other: {protocol: anthropic, base_url: 'http://gateway'}}";
    const { own, other } = withFile(yaml, keys).providers;
    expect([own.api_key, other.api_key]).toEqual(["claude-key", undefined]);
  });

  test("take Bedrock's region and credentials from the environment", () => {
    const aws = { AWS_REGION: "eu-west-1", AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "secret" };
    const { it } = withFile("providers: {it: {protocol: bedrock}}", aws).providers;
    expect(it).toMatchObject({ region: "eu-west-1", access_key_id: "id", secret_access_key: "secret" });
  });

  test.each([
    ["{}", "base_url"],
    ["{protocol: google}", "api_key"],
    ["{protocol: bedrock}", "region"],
    ["{protocol: bedrock, region: us-east-1}", "api_key"],
  ])("stop start-up when %s lacks its %s", (provider, field) => {
    expect(() => withFile(`providers: {it: ${provider}}`)).toThrow(`chainyard.yaml:1: /providers/it needs "${field}"`);
  });
});

test("the proxy variables are read in either case, and a wrong one is named", () => {
  const { proxies } = read({ https_proxy: "proxy:3128", NO_PROXY: "Example.com, 10.0.0.0/8" });
  expect(proxies).toEqual({ https: "http://proxy:3128", except: ["example.com", "10.0.0.0/8"] });
  expect(() => read({ HTTP_PROXY: "ftp://proxy" })).toThrow("HTTP_PROXY must be");
});
