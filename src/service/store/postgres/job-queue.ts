import { setTimeout as sleep } from "node:timers/promises";
import {
  type BackendFactory,
  Queue as BullQueue,
  DEFAULT_SCHEMA,
  type Job,
  PostgresConnection,
  type PostgresConnectionOptions,
  PostgresQueueBackend,
  WaitingError,
  Worker,
} from "bullmq";
import type { Logger } from "pino";
import type { Limits } from "../../../../schemas/limits.js";
import type { Queue } from "../queue.js";
import { storageUnavailable } from "../storage-unavailable.js";
import { connectionConfig, createPool, mostConnections } from "./connection-config.js";
import { translateFailure } from "./failures.js";

const queueName = "runs";
const retryMs = 250;
const lookAgainSeconds = 1;
const complainEveryMs = 10_000;

type Backend = BackendFactory<PostgresQueueBackend, PostgresConnectionOptions>;
type RunJob = Job<{ runId: string }>;

/** BullMQ's back end, made to ride out an outage. */
class PatientBackend extends PostgresQueueBackend {
  /** After a failure the worker would otherwise sleep for up to an hour, unless a new job came. */
  override get maximumBlockTimeout(): number {
    return lookAgainSeconds;
  }

  /** The worker pauses only for a refused connection, and would spin on any other failure. */
  override async moveToActive(token: string, name?: string) {
    try {
      return await super.moveToActive(token, name);
    } catch (error) {
      await sleep(retryMs);
      throw error;
    }
  }
}

/** Spreads queued runs over the replicas with BullMQ, whose tables must already be there. */
export async function openJobQueue(url: string, limits: Limits, log: Logger): Promise<Queue> {
  const pool = createPool({
    ...connectionConfig(url),
    max: mostConnections.queue,
    // A job that is lost in a crash is added again from its row, so none waits for the disk.
    onConnect: (client) => client.query(`set search_path = ${DEFAULT_SCHEMA}; set synchronous_commit = off`),
  });
  const connection = new PostgresConnection(pool);
  // BullMQ never gets over a failed first connection, so that one is made here, where it stops the start.
  await connection.waitUntilReady().catch(async (error) => {
    await pool.end();
    throw error;
  });

  let execute: ((runId: string) => Promise<void>) | undefined;
  let closing: Promise<void> | undefined;

  async function work(job: RunJob, token?: string): Promise<void> {
    if (!execute) {
      // A worker that was already waiting when it was stopped still takes one job.
      await job.moveToWait(token);
      throw new WaitingError();
    }
    const { runId } = job.data;
    await execute(runId).catch((error) =>
      log.warn({ err: error, run_id: runId }, "A queued run could not be executed"),
    );
  }

  const shared = { connection: pool };
  // Both use the one connection, and the worker's back end owns it.
  const producerBackend: Backend = (name, options) => new PostgresQueueBackend(connection, name, options, false);
  const workerBackend: Backend = (name, options) => new PatientBackend(connection, name, options);
  const producer = new BullQueue(
    queueName,
    { ...shared, defaultJobOptions: { removeOnComplete: true, removeOnFail: true } },
    producerBackend,
  );
  const worker = new Worker(
    queueName,
    work,
    {
      ...shared,
      autorun: false,
      concurrency: limits.background_runs,
      lockDuration: limits.takeover_ms,
      stalledInterval: Math.ceil(limits.takeover_ms / 2),
      drainDelay: lookAgainSeconds,
      runRetryDelay: retryMs,
    },
    workerBackend,
  );
  const complain = throttledComplaint(log);
  producer.on("error", complain);
  worker.on("error", complain);

  async function stop(): Promise<void> {
    execute = undefined;
    await worker.pause(true);
  }

  async function close(): Promise<void> {
    await stop();
    // `close` alone leaves the timer of a waiting worker running.
    await worker.getBackend().disconnectBlocking();
    await Promise.all([worker.close(true), producer.close()]);
    await pool.end();
  }

  return {
    async add(runId, epoch) {
      if (closing) throw storageUnavailable("it has been closed");
      await producer.add("run", { runId }, { jobId: `${runId}.${epoch}` }).catch((error) => {
        throw translateFailure(error);
      });
    },
    async start(executeRun) {
      execute = executeRun;
      worker.run().catch(complain);
    },
    stop,
    close() {
      closing ??= close();
      return closing;
    },
  };
}

/** In an outage BullMQ reports every try. */
function throttledComplaint(log: Logger): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + complainEveryMs;
    log.warn({ err: error }, "The queue met an error, and carries on");
  };
}
