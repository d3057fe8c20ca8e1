import { expect, test } from "vitest";
import { createLogger } from "../../src/service/telemetry/logger.js";
import { settingsWith } from "../platform/start-platform.js";

function logged(settings, write) {
  const lines = [];
  write(createLogger(settings, { write: (line) => lines.push(JSON.parse(line)) }));
  return lines;
}

test("no configured secret reaches the log, wherever it turns up", () => {
  const settings = settingsWith({
    api_key: "owner-s3cret",
    keys: [{ key: 'quoted"s3cret' }],
    providers: { a: { base_url: "https://a.example", api_key: "provider-s3cret" } },
    credentials: {
      a: {
        origin: "https://a.example",
        headers: { authorization: "Bearer header-s3cret" },
        query: { k: "query/s3cret" },
      },
    },
    mcp_servers: { a: { argv: ["a"], env: { TOKEN: "mcp-s3cret" } } },
  });
  const text = 'owner-s3cret quoted"s3cret provider-s3cret header-s3cret query%2Fs3cret mcp-s3cret db-s3cret';
  const lines = logged({ ...settings, database_url: "postgres://a:db-s3cret@db/a" }, (log) =>
    log.child({ text }).error({ err: new Error("outer", { cause: new Error(text) }) }, text),
  );
  expect(lines[0].msg).toBe(Array(7).fill("[redacted]").join(" "));
  expect(JSON.stringify(lines)).not.toContain("s3cret");
});

test("an error is logged with its causes, and without the data that a library hung on it", () => {
  const cause = Object.assign(new Error("inner"), { code: "E1", body: "the prompt" });
  const [line] = logged(settingsWith(), (log) => log.error({ err: new Error("outer", { cause }) }));
  expect(line).toMatchObject({ level: "error", err: { message: "outer", cause: { message: "inner", code: "E1" } } });
  expect(JSON.stringify(line)).not.toContain("the prompt");
});
