// Preloaded into a server whose stalls are measured. It answers a message with the longest since the last one: the most
// CPU time that the main thread spent between two ticks of a timer, which other processes on the machine do not add to.
import { readFileSync } from "node:fs";

const cpuMs = () => Number(readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[0]) / 1e6;
let [last, longest] = [cpuMs(), 0];

function tick() {
  const now = cpuMs();
  [last, longest] = [now, Math.max(longest, now - last)];
}

setInterval(tick, 2).unref();
process.on("message", () => {
  tick();
  process.send(longest);
  longest = 0;
});
