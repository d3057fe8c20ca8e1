import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "./client.mjs";
import { atExit } from "./scratch.mjs";
import { cpuMsOf, peakBytesOf, residentBytesOf } from "./usage.mjs";

const probeArgs = (probe) => ["--expose-gc", "--import", import.meta.resolve(`./${probe}-probe.mjs`)];

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

/**
 * Runs Node with these arguments until /healthz answers. It inherits no environment, so no tracing or telemetry is on.
 * The `probe` "heap" gives it `liveBytes`, and "stall" `longestStallMs`.
 */
export async function startServer(args, { env, cwd, probe } = {}) {
  const port = await freePort();
  const spawnedAt = performance.now();
  const child = spawn(process.execPath, [...(probe ? probeArgs(probe) : []), ...args], {
    cwd,
    env: { NODE_ENV: "production", PORT: String(port), ...env },
    stdio: ["ignore", "inherit", "inherit", ...(probe ? ["ipc"] : [])],
  });
  atExit(() => child.kill("SIGKILL"));
  const exited = once(child, "exit");
  while (!(await isListening(port))) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`${args.join(" ")} did not start.`);
    await sleep(2);
  }
  const url = `http://127.0.0.1:${port}`;
  const client = createClient(url);
  await client.send("GET", "/healthz");
  async function askProbe() {
    child.send("measure");
    return (await once(child, "message"))[0];
  }

  return {
    ...client,
    url,
    pid: child.pid,
    spawnedAt,
    cpuMs: () => cpuMsOf(child.pid),
    residentBytes: () => residentBytesOf(child.pid),
    peakBytes: () => peakBytesOf(child.pid),
    liveBytes: askProbe,
    longestStallMs: askProbe,
    async stop() {
      await client.close();
      child.kill();
      await exited;
    },
  };
}
