import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { settingsFileSchema } from "../../schemas/settings.js";
import { mostCommandsAtOnce } from "../../src/connectors/sandbox/commands.js";
import { openSandbox } from "../../src/connectors/sandbox/sandbox.js";
import { isRunning } from "./is-running.js";

const commands = {
  shell: { argv: ["sh", "-s"] },
  echo: { argv: ["echo"] },
  env: { argv: ["env"] },
  missing: { argv: ["/no/such/program"] },
};
const open = (limits) => openSandbox(settingsFileSchema.parse({ commands, limits }));
const sandbox = open({ tool_output_bytes: 5000 });
const run = (call, { signal } = new AbortController(), box = sandbox) =>
  box.runCommand({ command: "shell", args: [], stdin: "", ...call }, signal);
const patiently = { timeout: 10_000 };
afterAll(() => sandbox.close());

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "commands-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A script whose background child notes its own id, and a wait for that child's end. */
function withChild(rest) {
  const file = join(scratchFolder(), "pid");
  const started = () => vi.waitFor(() => Number(/\d+/.exec(readFileSync(file, "utf8"))[0]), patiently);
  const ended = async () => {
    const pid = await started();
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false), patiently);
  };
  return { stdin: `sleep 60 & echo $! > ${file}; ${rest}`, started, ended };
}

test("a command gives its output and its exit code, whatever that is", async () => {
  expect(await run({ stdin: "echo é; echo no >&2; exit 3" })).toEqual({ stdout: "é\n", stderr: "no\n", exit_code: 3 });
  expect((await run({ stdin: "kill -TERM $$" })).exit_code).toBe(143);
});

test("arguments pass through no shell, and input may go unread", async () => {
  const { stdout } = await run({ command: "echo", args: ["$HOME; *", "`id`"], stdin: "x".repeat(1 << 20) });
  expect(stdout).toBe("$HOME; * `id`\n");
});

test("it inherits only PATH, and works in an empty folder that is then removed", async () => {
  expect((await run({ command: "env" })).stdout).toBe(`PATH=${process.env.PATH}\n`);
  const { stdout } = await run({ stdin: "ls -A; pwd; touch left" });
  expect(stdout).toMatch(/^\S+chainyard-command-\w+\n$/);
  expect(existsSync(stdout.trim())).toBe(false);
});

test.each([{ command: "missing" }, { command: "constructor" }, { args: ["\0"] }, { args: ["x".repeat(4 << 20)] }])(
  "one that cannot start is undelivered, and its path is not shown (%#)",
  async (call) => {
    const error = await run(call).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "tool_failed", details: { undelivered: true } });
    expect(error.message).not.toContain("/no/such");
  },
);

test("its children end when it does", async () => {
  const { stdin, ended } = withChild("echo done");
  expect((await run({ stdin })).stdout).toBe("done\n");
  await ended();
});

test("output may reach the limit, and past it the whole group ends", async () => {
  expect((await run({ stdin: "yes | head -c 5000" })).stdout).toHaveLength(5000);
  await expect(run({ stdin: "yes | head -c 5001" })).rejects.toThrow(/tool_output_bytes/);
  const { stdin, ended } = withChild("yes");
  await expect(run({ stdin })).rejects.toThrow(/tool_output_bytes/);
  await ended();
});

test("the whole group ends at the deadline", async () => {
  const { stdin, ended } = withChild("trap '' TERM; wait");
  await expect(run({ stdin }, undefined, open({ command_ms: 500 }))).rejects.toMatchObject({ code: "timeout" });
  await ended();
});

test.each(["abort", "close"])("the whole group ends on %s", async (how) => {
  const [{ stdin, started, ended }, controller, box] = [withChild("wait"), new AbortController(), open({})];
  const outcome = run({ stdin }, controller, box).catch((error) => error.code ?? error);
  await started();
  await (how === "abort" ? controller.abort("stop") : box.close());
  expect(await outcome).toBe(how === "abort" ? "stop" : "interrupted");
  await ended();
});

test("only so many run at once, and the rest wait their turn", async () => {
  const folder = scratchFolder();
  const stdin = `touch ${folder}/$$; until [ -e ${folder}/go ]; do sleep 0.1; done`;
  const all = Array.from({ length: mostCommandsAtOnce + 2 }, () => run({ stdin }));
  const controller = new AbortController();
  const leaving = run({ stdin }, controller).catch((reason) => reason);
  await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(mostCommandsAtOnce), patiently);
  controller.abort("stop");
  expect(await leaving).toBe("stop");
  writeFileSync(join(folder, "go"), "");
  await Promise.all(all);
  expect(readdirSync(folder)).toHaveLength(mostCommandsAtOnce + 3);
});
