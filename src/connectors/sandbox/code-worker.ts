// The entry point of a worker thread, which nothing imports.
import { workerData } from "node:worker_threads";
import { serveJobs } from "../../base/threads/thread-pool.js";
import type { CodeJob, CodeReply } from "./code-messages.js";
import { loadInterpreter } from "./interpreter.js";

const interpreter = await loadInterpreter(workerData);
let realm = interpreter.newRealm();
let isUsed = false;

function freshRealm() {
  if (isUsed) {
    realm.dispose();
    realm = interpreter.newRealm();
    isUsed = false;
  }
  return realm;
}

serveJobs((job: CodeJob): CodeReply => {
  const outcome = freshRealm().run(job);
  isUsed = true;
  const spent = interpreter.isSpent();
  // The next realm is made once the answer has left, so that a caller seldom waits for it.
  if (!spent) setImmediate(freshRealm);
  return { ...outcome, spent };
});
