import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { hasCode } from "../../../base/errors.js";
import type { Database, Parameter, Statement } from "../database.js";
import { checkParameterCount, numberPlaceholders } from "../placeholders.js";
import { storageUnavailable } from "../storage-unavailable.js";
import { toStoredText } from "../stored-text.js";
import { connectionConfig, connectMs, createPool, mostConnections, sqliteTypes } from "./connection-config.js";
import { ConnectionLine } from "./connection-line.js";
import { isCollision, isDiskFull, translateFailure } from "./failures.js";
import { runTransaction, type TransactionQuery } from "./run-transaction.js";
import { within } from "./within.js";

const mostPrepared = 500;
const mostTries = 4;
const probeMs = 2000;
const proofOfRoom = "create temporary table room on commit drop as select generate_series(1, 30000)";

interface Prepared {
  name: string | undefined;
  numbered: string;
  count: number;
}

/** A pool of pipelining connections. The server itself shares a sync between commits that arrive together. */
export class PostgresDatabase implements Database {
  readonly dialect = "postgres";
  readonly #pool: pg.Pool;
  readonly #line = new ConnectionLine(mostConnections, connectMs);
  readonly #prepared = new Map<string, Prepared>();
  readonly #underWay = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;
  #wasFull = false;

  constructor(url: string) {
    const config = { ...connectionConfig(url), types: sqliteTypes(), pipeline: true };
    this.#pool = createPool({ ...config, max: mostConnections });
  }

  async all<Row>(sql: string, parameters: Parameter[] = []): Promise<Row[]> {
    return (await this.#query(sql, parameters)).rows;
  }

  async get<Row>(sql: string, parameters: Parameter[] = []): Promise<Row | undefined> {
    return (await this.#query(sql, parameters)).rows[0];
  }

  async commit(statements: Statement[]): Promise<string | undefined> {
    const [only] = statements;
    if (only && statements.length === 1) {
      return (await this.#query(only.sql, only.parameters)).rowCount ? undefined : only.orElse;
    }
    const steps = statements.map(({ sql, parameters, orElse }) => ({ query: this.#prepare(sql, parameters), orElse }));
    return this.#attempt(() => this.#transact(steps));
  }

  async probe(): Promise<void> {
    // A full disk still takes a change to a page that is there, so after one it has to show real room.
    if (this.#wasFull) {
      await within(probeMs, this.#query(proofOfRoom, [])).catch((error: unknown) => {
        // A role that may not make temporary tables has no such proof to give.
        if (hasCode(error, "storage_unavailable")) throw error;
      });
      this.#wasFull = false;
    }
    await within(
      probeMs,
      this.#query("update migrations set name = name where version = (select min(version) from migrations)", []),
    );
  }

  close(): Promise<void> {
    // An ending pool abandons those who still wait for a connection.
    this.#closing ??= Promise.allSettled(this.#underWay).then(() => this.#pool.end());
    return this.#closing;
  }

  #prepare(sql: string, parameters: Parameter[]): pg.QueryConfig {
    let prepared = this.#prepared.get(sql);
    if (!prepared) {
      // A name costs memory in every connection for its whole life, so there are only so many.
      const name = this.#prepared.size < mostPrepared ? `chainyard_${this.#prepared.size}` : undefined;
      prepared = { name, ...numberPlaceholders(sql) };
      if (name) this.#prepared.set(sql, prepared);
    }
    checkParameterCount(prepared.count, parameters);
    const values = parameters.map((value) => (typeof value === "string" ? toStoredText(value) : value));
    return { name: prepared.name, text: prepared.numbered, values };
  }

  #query(sql: string, parameters: Parameter[]): Promise<pg.QueryResult> {
    const query = this.#prepare(sql, parameters);
    return this.#attempt(() => this.#pool.query(query));
  }

  async #transact(steps: TransactionQuery[]): Promise<string | undefined> {
    const client = await this.#pool.connect();
    try {
      const unmet = await runTransaction(client, steps);
      client.release();
      return unmet;
    } catch (error) {
      // Closing the connection rolls back, whatever state the failure left it in.
      client.release(true);
      throw error;
    }
  }

  async #attempt<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#closing) throw storageUnavailable("it has been closed");
    const result = this.#line.run(() => retryCollisions(work));
    this.#underWay.add(result);
    try {
      return await result;
    } catch (error) {
      this.#wasFull ||= isDiskFull(error);
      throw error;
    } finally {
      this.#underWay.delete(result);
    }
  }
}

async function retryCollisions<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries === mostTries || !isCollision(error)) throw translateFailure(error);
      await sleep(Math.random() * 20 * tries);
    }
  }
}
