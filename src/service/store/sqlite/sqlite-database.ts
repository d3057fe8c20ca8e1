import { hasCode } from "../../../base/errors.js";
import { ThreadPool } from "../../../base/threads/thread-pool.js";
import type { Database, Parameter, Statement } from "../database.js";
import { storageUnavailable } from "../storage-unavailable.js";
import type { Connection } from "./connection.js";
import { translateFailure } from "./failures.js";
import { handOver, isLargeCommit, writeHandedOver } from "./large-commits.js";
import { writeGroup } from "./write-group.js";

const scrubDelayMs = 5000;
const recoveryProofBytes = 256 * 1024;

interface Waiter {
  resolve(unmet: string | undefined): void;
  reject(error: unknown): void;
}

/**
 * The one writer. The commits that are asked for in one turn of the event loop share a sync. A large one is written on
 * another thread: other commits wait for that, and all else goes on.
 */
export class SqliteDatabase implements Database {
  readonly dialect = "sqlite";
  readonly #connection: Connection;
  readonly #threads: ThreadPool;
  #isWritingElsewhere = false;
  #commits: Statement[][] = [];
  #waiters: Waiter[] = [];
  #scrub: NodeJS.Timeout | undefined;
  #hasFailed = false;
  #closed = false;

  constructor(
    /** The database's path, for read-only connections in other threads. */
    readonly file: string,
    connection: Connection,
  ) {
    this.#connection = connection;
    this.#threads = new ThreadPool("src/service/store/sqlite/write-thread.js", 1, { workerData: file });
  }

  async all<Row>(sql: string, parameters?: Parameter[]): Promise<Row[]> {
    return this.#read(() => this.#connection.all<Row>(sql, parameters));
  }

  async get<Row>(sql: string, parameters?: Parameter[]): Promise<Row | undefined> {
    return this.#read(() => this.#connection.get<Row>(sql, parameters));
  }

  commit(statements: Statement[]): Promise<string | undefined> {
    if (isLargeCommit(statements)) return this.#commitElsewhere(statements);
    return new Promise((resolve, reject) => {
      this.#checkOpen();
      this.#waiters.push({ resolve, reject });
      if (this.#commits.push(statements) === 1) setImmediate(() => this.#flush());
    });
  }

  async probe(): Promise<void> {
    const write = (bytes: number) =>
      this.commit([{ sql: "replace into probe values (1, random(), zeroblob(?))", parameters: [bytes] }]);
    // A full disk may still take a few bytes, so after a failure it has to show real room.
    if (this.#hasFailed) {
      await write(recoveryProofBytes);
      this.#hasFailed = false;
    }
    await write(0);
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#flush();
    this.#closed = true;
    await this.#threads.close();
    clearTimeout(this.#scrub);
    this.#emptyLog();
    this.#connection.close();
  }

  #checkOpen(): void {
    if (this.#closed) throw storageUnavailable("it has been closed");
  }

  #read<Result>(query: () => Result): Result {
    this.#checkOpen();
    try {
      return query();
    } catch (error) {
      throw translateFailure(error);
    }
  }

  #flush(): void {
    const commits = this.#commits;
    const waiters = this.#waiters;
    if (commits.length === 0 || this.#isWritingElsewhere) return;
    this.#commits = [];
    this.#waiters = [];
    for (const [index, outcome] of writeGroup(this.#connection, commits).entries()) {
      if ("error" in outcome) waiters[index]?.reject(this.#noteFailure(outcome.error));
      else waiters[index]?.resolve(outcome.unmet);
    }
    if (!this.#scrub && commits.some((statements) => statements.some(isErasure))) this.#scrubSoon();
  }

  async #commitElsewhere(statements: Statement[]): Promise<string | undefined> {
    this.#checkOpen();
    const outcome = await this.#threads.borrow(new AbortController().signal, async (thread) => {
      await handOver(thread, statements);
      this.#flush();
      this.#isWritingElsewhere = true;
      return writeHandedOver(thread).finally(() => {
        this.#isWritingElsewhere = false;
        this.#flush();
      });
    });
    if ("error" in outcome) throw this.#noteFailure(outcome.error);
    if (!this.#scrub && statements.some(isErasure)) this.#scrubSoon();
    return outcome.unmet;
  }

  #noteFailure(error: unknown): unknown {
    const failure = translateFailure(error);
    if (hasCode(failure, "storage_unavailable")) this.#hasFailed = true;
    return failure;
  }

  /** `secure_delete` wipes a deleted row from the database's pages, but older copies of them stay in the log. */
  #scrubSoon(): void {
    this.#scrub = setTimeout(() => {
      this.#scrub = undefined;
      if (this.#isWritingElsewhere || !this.#emptyLog()) this.#scrubSoon();
    }, scrubDelayMs).unref();
  }

  /** A reader or a full disk can prevent it, which loses nothing: the log is part of the database. */
  #emptyLog(): boolean {
    try {
      return this.#connection.all<{ busy: number }>("pragma wal_checkpoint(truncate)")[0]?.busy === 0;
    } catch {
      return false;
    }
  }
}

function isErasure({ sql, isRoutine }: Statement): boolean {
  return !isRoutine && /^\s*delete\b/i.test(sql);
}
