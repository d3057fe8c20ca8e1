import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A loopback relay to the test's database, which can be cut or made silent. */
export async function faultyLink(settings) {
  const target = new URL(settings.database_url);
  const sockets = new Set();
  let state = "up";

  const server = createServer((near) => {
    if (state === "cut") return near.destroy();
    const far = connect(Number(target.port || 5432), target.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("data", (bytes) => to.write(bytes));
      from.on("error", () => to.destroy());
      from.on("close", () => sockets.delete(from) && to.destroy());
      if (state === "silent") from.pause();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  function become(next, change) {
    state = next;
    for (const socket of sockets) socket[change]();
  }
  onTestFinished(() => {
    become("cut", "destroy");
    server.close();
  });

  const url = new URL(target);
  url.host = `127.0.0.1:${server.address().port}`;
  return {
    database_url: url.href,
    cut: () => become("cut", "destroy"),
    silence: () => become("silent", "pause"),
    mend: () => become("up", "resume"),
  };
}
