import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";

const main = createRequire(import.meta.url).resolve("#built/cli/main.js");

/** A folder with these files, for one test. What is neither text nor bytes is written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "chainyard-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof contents === "string" || Buffer.isBuffer(contents);
    writeFileSync(join(folder, name), isRaw ? contents : JSON.stringify(contents, null, 2));
  }
}

/** Runs the built command. The promise has the `child` and the output `soFar`. A stack trace fails the test. */
export function chainyard(args, { cwd, env = {}, stdin = "" }) {
  const child = spawn(process.execPath, [main, ...args], { cwd, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const soFar = { stdout: "", stderr: "" };
  for (const name of Object.keys(soFar)) child[name].setEncoding("utf8").on("data", (text) => (soFar[name] += text));
  child.stdin.on("error", () => {}).end(stdin);
  const ended = once(child, "close").then(([code]) => {
    expect(soFar.stderr).not.toMatch(/^\s+at .*:\d+/m);
    return { code, ...soFar, json: args.includes("--json") ? JSON.parse(soFar.stdout) : undefined };
  });
  return Object.assign(ended, { child, soFar });
}

export const ref = (chain) => ({ type: "ref", chain });
