import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const toolServer = [process.execPath, fileURLToPath(new URL("../mcp/tool-server.mjs", import.meta.url)), "stdio"];
const service = useService(() => ({
  file: {
    commands: { shell: { argv: ["sh", "-s"] }, theirs: { argv: ["true"], namespaces: ["other"] } },
    mcp_servers: { tools: { argv: toolServer }, theirs: { argv: toolServer, namespaces: ["other"] } },
  },
}));

describe("code", () => {
  test("sees its declared inputs and its with, and nothing else", async () => {
    const spec = {
      type: "code",
      inputs: { a: {}, b: { default: 2 } },
      with: { c: "{{vars.c}}" },
      source: "inputs // {{a}}",
    };
    const run = await service.run(spec, { a: [1], other: 0 }, { vars: { c: 3 } });
    expect(ok(run).outputs).toEqual({ output: { a: [1], b: 2, c: 3 } });
  });

  test("without a source runs its input", async () => {
    expect(ok(await service.run({ type: "code" }, { input: "2 ** 16" })).outputs).toEqual({ output: 65536 });
    problem(await service.run({ type: "code" }, { input: 7 }), "invalid_input");
    expect(problem(await service.run({ type: "code" }, { input: "nope" }), "tool_failed").detail).toMatch(
      /ReferenceError/,
    );
  });

  test("ends at the chain's deadline", async () => {
    problem(await service.run({ type: "code", source: "for (;;);", timeout_ms: 200 }), "timeout");
  });

  test("is warned of an input that it is not given", async () => {
    const { warnings } = await service.check({ type: "code", inputs: { hours: {} }, source: "inputs.hour.length" });
    expect(warnings).toMatchObject([{ path: "/source", message: expect.stringContaining('Did you mean "hours"?') }]);
  });
});

describe("command", () => {
  const shell = (more = {}) => ({ type: "command", command: "shell", ...more });

  test("gets its arguments as they are, and gives its output and its exit code", async () => {
    const inputs = { input: 'echo "$1|$2"; echo no >&2; exit 3', word: "a; $b", list: [1] };
    const { outputs } = ok(await service.run(shell({ args: ["{{word}}", "{{list}}"] }), inputs));
    expect(outputs).toEqual({ output: "a; $b|[1]\n", stderr: "no\n", exit_code: 3 });
  });

  test.each([
    [false, "ran\n"],
    [true, "ran\nran\n"],
  ])("is run again by a retry only if it is idempotent (%s)", async (idempotent, log) => {
    const file = join(service.world.folder, `log-${idempotent}`);
    const steps = [shell({ idempotent }), { type: "fail", message: "no" }];
    problem(
      await service.run({ type: "pipeline", steps, max_attempts: 2 }, { input: `echo ran >> ${file}` }),
      "chain_failed",
    );
    expect(readFileSync(file, "utf8")).toBe(log);
  });
});

describe("mcp", () => {
  const tool = (name, more = {}) => ({ type: "mcp", server: "tools", tool: name, ...more });

  test.each([
    { arguments: { a: "{{a}}", b: 2 } },
    { arguments: "{{ {'a': a, 'b': 2} }}" },
    { inputs: { a: {} }, with: { b: 2 } },
  ])("takes its arguments from %j", async (more) =>
    expect(ok(await service.run(tool("add", more), { a: 1 })).outputs).toEqual({ output: { sum: 3 } }),
  );

  test("tells a refusal from a call whose outcome is unknown", async () => {
    problem(await service.run(tool("refuse")), "tool_failed");
    problem(await service.run(tool("crash")), "outcome_unknown");
    problem(await service.run(tool("add", { arguments: "{{a}}" }), { a: 1 }), "invalid_input");
  });
});

test.each([
  [{ type: "command", command: "theirs" }, "/command", "unknown_command"],
  [{ type: "mcp", server: "theirs", tool: "add" }, "/server", "unknown_mcp_server"],
])("%j is valid only in the namespace that it is offered to", async (spec, path, code) => {
  expect((await service.check(spec)).errors).toMatchObject([{ path, code }]);
  expect(ok(await service.send("POST", "/v1/check", spec, { headers: { namespace: "other" } })).valid).toBe(true);
});
