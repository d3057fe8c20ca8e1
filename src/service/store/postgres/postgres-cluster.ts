import { randomUUID } from "node:crypto";
import pg from "pg";
import type { Logger } from "pino";
import type { Cluster, ClusterListener, RunSignal } from "../cluster.js";
import type { Database } from "../database.js";
import { connectionConfig, ignoreError, sessionTimeouts } from "./connection-config.js";
import { Presence } from "./presence.js";
import { encodeSignal, packLoss, packSignals, unpack } from "./signal-payloads.js";

const channel = "chainyard";
const gatherMs = 4;
const longestReconnectMs = 250;

/**
 * Heartbeats and signals share a connection of their own: a busy pool cannot make this replica look dead, and the
 * heartbeat finds out when the listening connection has died in silence.
 */
export class PostgresCluster implements Cluster {
  readonly replica = randomUUID();
  readonly #presence: Presence;
  readonly #listeners: ClusterListener[] = [];
  readonly #unsent = new Set<string>();
  #client: pg.Client | undefined;
  /** The next heartbeat, or the next try at connecting. */
  #timer: NodeJS.Timeout | undefined;
  #sending = false;
  #closed = false;

  constructor(
    private readonly url: string,
    private readonly database: Database,
    takeoverMs: number,
    private readonly log: Logger,
  ) {
    this.#presence = new Presence(this.replica, takeoverMs);
  }

  /** Registers this replica. From then on it keeps its connection up by itself. */
  async join(): Promise<void> {
    const client = new pg.Client({ ...connectionConfig(this.url), query_timeout: 5000, pipeline: true });
    client.on("error", (error) => this.#lose(client, error));
    client.on("notification", ({ payload }) => this.#receive(payload ?? ""));
    try {
      await client.connect();
      // A heartbeat that is lost in a crash costs nothing, so none waits for the disk.
      await client.query(`${sessionTimeouts}; set synchronous_commit = off; listen ${channel}`);
      if (!this.#closed) await this.#presence.beat(client);
    } catch (error) {
      client.end().catch(ignoreError);
      throw error;
    }
    if (this.#closed) return client.end();
    this.#client = client;
    this.#beatLater(client);
  }

  departed(replicas: string[]): Promise<string[]> {
    return this.#presence.departed(this.database, replicas);
  }

  signal(signal: RunSignal, runId: string): void {
    if (!this.#client) return;
    this.#unsent.add(encodeSignal(signal, runId));
    this.#sendSoon();
  }

  listen(listener: ClusterListener): void {
    this.#listeners.push(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    const client = this.#client;
    if (!client) return;
    const lastSignals = this.#send();
    this.#client = undefined;
    // If this fails, the others go by its silence.
    await Promise.allSettled([lastSignals, this.#presence.leave(client)]);
    await client.end();
  }

  #beatLater(client: pg.Client): void {
    if (client !== this.#client) return;
    this.#timer = setTimeout(() => {
      this.#presence.beat(client).then(
        () => this.#beatLater(client),
        (error) => this.#lose(client, error),
      );
    }, this.#presence.beatMs);
  }

  #lose(client: pg.Client, error: unknown): void {
    if (client !== this.#client) return;
    this.#client = undefined;
    clearTimeout(this.#timer);
    client.end().catch(ignoreError);
    this.log.warn({ err: error }, "The connection to PostgreSQL is lost; reconnecting");
    void this.#rejoin();
  }

  async #rejoin(): Promise<void> {
    try {
      await this.join();
    } catch {
      const pauseMs = Math.min(this.#presence.beatMs, longestReconnectMs);
      if (!this.#closed) this.#timer = setTimeout(() => this.#rejoin(), pauseMs);
      return;
    }
    if (this.#closed) return;
    this.log.info("The connection to PostgreSQL is back");
    this.#tell((listener) => listener.reconnected());
    await this.#notify([packLoss(this.replica)]);
  }

  #sendSoon(): void {
    if (this.#sending || this.#unsent.size === 0) return;
    this.#sending = true;
    setTimeout(async () => {
      await this.#send();
      this.#sending = false;
      this.#sendSoon();
    }, gatherMs);
  }

  #send(): Promise<void> {
    const payloads = packSignals(this.replica, this.#unsent);
    this.#unsent.clear();
    return this.#notify(payloads);
  }

  async #notify(payloads: string[]): Promise<void> {
    const client = this.#client;
    if (!client || payloads.length === 0) return;
    const text = `select pg_notify('${channel}', payload) from unnest($1::text[]) as payload`;
    await client.query({ name: "notify", text, values: [payloads] }).catch((error) => this.#lose(client, error));
  }

  #receive(payload: string): void {
    this.#tell((listener) => {
      const { from, signals, lost } = unpack(payload);
      if (from === this.replica) return;
      if (lost) listener.reconnected();
      for (const [signal, runId] of signals) listener.signalled(signal, runId);
    });
  }

  #tell(tell: (listener: ClusterListener) => void): void {
    for (const listener of this.#listeners) {
      try {
        tell(listener);
      } catch (error) {
        this.log.error({ err: error }, "A signal from another replica could not be handled");
      }
    }
  }
}
