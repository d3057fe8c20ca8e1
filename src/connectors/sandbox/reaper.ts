import { type ChildProcess, type ChildProcessByStdio, spawn } from "node:child_process";
import { Socket } from "node:net";
import type { Writable } from "node:stream";

/** Each line lists the process groups that are going. The input ends when the service does, however that happens. */
const script = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

/** A small process that ends the commands that the service leaves behind, as after `kill -9`. */
export class Reaper {
  readonly #groups = new Set<number>();
  #shell: ChildProcessByStdio<Writable, null, null> | undefined;

  /** Starts a process group that does not outlive the service. */
  guard<Child extends ChildProcess>(start: () => Child): Child {
    this.#shell ??= this.#start();
    const child = start();
    const { pid } = child;
    if (pid === undefined) return child;
    this.#groups.add(pid);
    this.#tell();
    child.once("close", () => {
      this.#groups.delete(pid);
      this.#tell();
    });
    return child;
  }

  close(): void {
    this.#shell?.stdin.end();
    this.#shell = undefined;
  }

  #tell(): void {
    this.#shell?.stdin.write(`${[...this.#groups].join(" ")}\n`);
  }

  #start(): ChildProcessByStdio<Writable, null, null> {
    // In a group of its own, so that a signal to the service's does not reach it.
    const shell = spawn("/bin/sh", ["-c", script], { env: {}, detached: true, stdio: ["pipe", "ignore", "ignore"] });
    const forget = () => {
      if (this.#shell === shell) this.#shell = undefined;
    };
    shell.on("error", forget).on("exit", forget).unref();
    shell.stdin.on("error", forget);
    if (shell.stdin instanceof Socket) shell.stdin.unref();
    return shell;
  }
}
