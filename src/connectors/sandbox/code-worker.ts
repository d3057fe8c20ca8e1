import { parentPort, workerData } from "node:worker_threads";
import type { CodeJob, CodeReply } from "./code-messages.js";
import { loadInterpreter } from "./interpreter.js";

// The entry point of a worker thread, which nothing imports.
const interpreter = await loadInterpreter(workerData);
const reply = (message: CodeReply) => parentPort?.postMessage(message);
let realm = interpreter.newRealm();

parentPort?.on("message", (job: CodeJob) => {
  const outcome = realm.run(job);
  const spent = interpreter.isSpent();
  reply({ ...outcome, spent });
  if (spent) return;
  // The next realm is made once the answer has left, so that a caller seldom waits for it.
  realm.dispose();
  realm = interpreter.newRealm();
});
reply("ready");
