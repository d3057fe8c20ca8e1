import type pg from "pg";
import type { Database } from "../database.js";

const beat = `
  insert into replicas as me values ($1, now(), now())
  on conflict (id) do update set
    seen_at = now(),
    in_touch_since = case when me.seen_at < now() - $2::interval then now() else me.in_touch_since end`;

// Silence proves nothing to a replica that was itself cut off or frozen: the others may have been cut off with it.
const evictSilentAndList = `
  with evicted as (
    delete from replicas
    where seen_at < now() - ?::interval and exists (
      select from replicas me
      where me.id = ? and me.seen_at >= now() - ?::interval and me.in_touch_since <= now() - ?::interval
    )
    returning id
  )
  select id from replicas except select id from evicted`;

/** One replica's row in `replicas`, and its view of the others. Every time is the database's, so clocks may differ. */
export class Presence {
  readonly beatMs: number;
  readonly #takeover: string;
  /** A longer gap between its own heartbeats means that this replica was out of touch. */
  readonly #longestGap: string;

  constructor(
    private readonly replica: string,
    takeoverMs: number,
  ) {
    this.beatMs = Math.min(takeoverMs / 5, 2000);
    this.#takeover = `${takeoverMs} milliseconds`;
    this.#longestGap = `${takeoverMs / 2} milliseconds`;
  }

  beat(client: pg.Client): Promise<unknown> {
    return client.query({ name: "beat", text: beat, values: [this.replica, this.#longestGap] });
  }

  leave(client: pg.Client): Promise<unknown> {
    return client.query("delete from replicas where id = $1", [this.replica]);
  }

  async departed(database: Database, replicas: string[]): Promise<string[]> {
    const others = replicas.filter((other) => other !== this.replica);
    if (others.length === 0) return [];
    const parameters = [this.#takeover, this.replica, this.#longestGap, this.#takeover];
    const present = await database.all<{ id: string }>(evictSilentAndList, parameters);
    return others.filter((other) => !present.some(({ id }) => id === other));
  }
}
