import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { gives, problem, until } from "../support/client.js";

const patienceMs = 90_000;

/** Every replica must refuse a run with `storage_unavailable`, and say that it is not ready. */
async function expectOutage({ replicas }) {
  for (const replica of replicas) {
    // A full disk still has room inside the files that are on it, which these runs use up.
    const fill = () => replica.run(gives({ output: 1 }), { padding: randomBytes(200_000).toString("base64") });
    await until(async () => {
      const reply = await fill();
      if (reply.status === 200) return false;
      problem(reply, "storage_unavailable");
      return (await replica.send("GET", "/readyz")).body.code === "storage_unavailable";
    }, patienceMs);
  }
}

export async function untilReady({ replicas, supervise }) {
  for (const replica of replicas) {
    await until(async () => {
      await supervise();
      return (await replica.send("GET", "/readyz")).status === 200;
    }, patienceMs);
  }
}

/** Each does its harm to the site or to one replica, and then undoes it. Only a process that has ended is started. */
export const faults = {
  async "kill -9"(site, index) {
    await site.replicas[index].stop("SIGKILL");
    await site.start(index);
  },

  async SIGTERM(site, index) {
    expect(await site.replicas[index].stop("SIGTERM")).toBe(0);
    await site.start(index);
  },

  async "429s"(site) {
    site.isProviderRefusing = true;
    await sleep(1500);
    site.isProviderRefusing = false;
  },

  async "full disk"(site) {
    const freeDisk = await site.fillDisk();
    await expectOutage(site);
    await sleep(site.limits.takeover_ms * 1.5);
    await freeDisk();
  },

  async "frozen replica"(site, index) {
    const [frozen, other] = [site.replicas[index], site.replicas[1 - index]];
    frozen.signal("SIGSTOP");
    // It wakes only once the other has taken over every run that it held, and brought it to an end or a question.
    const { data } = await other.get("/v1/runs?status=running");
    const isAtRest = ({ finished_at, status }) => finished_at || status === "waiting";
    for (const { id } of data) await until(async () => isAtRest(await other.settled(id)), patienceMs);
    await sleep(site.limits.takeover_ms);
    frozen.signal("SIGCONT");
  },

  async "PostgreSQL restarted"(site) {
    await site.postgres("stop");
    await expectOutage(site);
    await site.postgres("start");
  },
};
