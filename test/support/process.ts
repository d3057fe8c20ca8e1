import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { clientOf, until } from "./client.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/**
 * The built service as a child process, for a world from `createWorld`, with a client for it. It resolves once the
 * service answers. What it prints is kept in `logged`. The caller must `stop` it. `command` is an installed
 * `chainyard` to start in its place.
 */
export async function startProcess(
  { env, folder, headers },
  { port = undefined, args = ["serve"], command = "" } = {},
) {
  port ??= await freePort();
  const url = `http://127.0.0.1:${port}`;
  const main = createRequire(import.meta.url).resolve("#built/cli/main.js");
  const [program, ...first] = command ? [command] : [process.execPath, main];
  const child = spawn(program, [...first, ...args], { cwd: folder, env: { ...env, PORT: String(port) } });
  const logged = [];
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", (line) => logged.push(line));

  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  let hasExited = false;
  const exited = once(child, "close").then(([code, signal]) => {
    hasExited = true;
    process.off("exit", kill);
    return code ?? signal;
  });

  const answers = () => {
    if (hasExited) throw new Error(`The service did not start:\n${logged.join("\n")}`);
    return fetch(`${url}/healthz`).then(
      (response) => response.text(),
      () => false,
    );
  };
  await until(answers, 60_000).catch((error) => {
    kill();
    throw error;
  });

  return {
    ...clientOf(
      () => url,
      () => headers,
    ),
    url,
    port,
    pid: child.pid,
    logged,
    /** Gives its exit code, or the name of the signal that ended it. */
    exited,
    signal: (name) => child.kill(name),
    /** Sends a signal, and gives `exited`. */
    stop(signal = "SIGKILL") {
      child.kill(signal);
      return exited;
    },
  };
}
