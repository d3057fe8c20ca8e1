// The entry point of a worker thread, which nothing imports. It gathers the statements of one commit, and writes them.

import { workerData } from "node:worker_threads";
import { fromJson } from "../../../../schemas/json-text.js";
import { messageOf } from "../../../base/errors.js";
import { textOf } from "../../../base/text/json-pieces.js";
import { serveJobs } from "../../../base/threads/thread-pool.js";
import type { Statement } from "../database.js";
import { Connection, writerSettings } from "./connection.js";
import type { SentStatement, ThreadOutcome } from "./large-commits.js";
import { writeGroup } from "./write-group.js";

const connection = new Connection(workerData);
connection.script(writerSettings);
const gathered: Statement[][] = [];

serveJobs((job: "begin" | SentStatement[] | "write"): ThreadOutcome | undefined => {
  if (job === "begin") return void gathered.splice(0);
  if (job !== "write") return void gathered.push(job.map(received));
  const [outcome] = writeGroup(connection, [gathered.splice(0).flat()]);
  if (!outcome || !("error" in outcome)) return outcome;
  return { failure: { ...Object(outcome.error), message: messageOf(outcome.error) } };
});

function received(statement: SentStatement): Statement {
  const parameters = statement.parameters.map((value) =>
    typeof value === "object" && value !== null && "json" in value ? fromJson<string>(textOf(value.json)) : value,
  );
  return { ...statement, parameters };
}
