import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mostCommandsAtOnce } from "../../src/connectors/sandbox/commands.js";
import { isRunning } from "../sandbox/is-running.js";
import { problem, until } from "../support/client.js";
import { startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";

test("a command that timed out in the wait for a slot had no effect, and none outlives kill -9", async () => {
  const world = await createWorld(() => ({ file: { commands: { shell: { argv: ["sh", "-s"] } } } }));
  const service = await startProcess(world);
  onTestFinished(() => service.stop().then(world.close));
  const file = join(world.folder, "pids");
  const pids = () => (existsSync(file) ? readFileSync(file, "utf8").trim().split(/\s/).map(Number) : []);
  const command = { type: "command", command: "shell", stdin: `sleep 60 & echo $$ $! >> ${file}; wait` };
  for (let count = 0; count < mostCommandsAtOnce; count++) await service.submit(command);
  await until(() => pids().length === 2 * mostCommandsAtOnce);

  const { run_id } = problem(await service.run({ ...command, timeout_ms: 100 }), "timeout");
  expect((await service.get(`/v1/runs/${run_id}`)).had_effects).toBeUndefined();
  expect((await service.steps(run_id))[0].calls[0].error.code).toBe("timeout");

  expect(pids().filter(isRunning)).toHaveLength(2 * mostCommandsAtOnce);
  await service.stop("SIGKILL");
  await until(() => !pids().some(isRunning));
}, 90_000);
