import { fromJson } from "../../../schemas/json-text.js";
import type { UsageQuery, UsageReport } from "../../../schemas/usage.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { deleteTotals, forgetInChanges, type UsageStore } from "../store/usage.js";
import { reportUsage } from "./report.js";
import { type StoredTotals, Tally } from "./tally.js";

const rowsAtATime = 500;

/**
 * The totals of all runs. The write that brings a run to rest, or scores it, leaves a change in the store, and any replica
 * moves those into the totals. One commit does both halves of that, so nothing is lost or counted twice.
 */
export class UsageTotals {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: UsageStore) {}

  /** It has every run that came to rest before it was asked for. */
  async report(namespace: string, query: UsageQuery): Promise<UsageReport> {
    await this.catchUp();
    return reportUsage(this.store, namespace, query);
  }

  catchUp(): Promise<void> {
    return this.untilDone(async (revision) => {
      const changes = await this.store.changes(rowsAtATime);
      if (changes.length === 0) return true;
      const tally = new Tally();
      for (const change of changes) tally.addChange(change);
      const statements = [this.store.deleteChanges(changes), ...(await tally.statements(this.store))];
      return (await this.store.revise(revision, statements)) && changes.length < rowsAtATime;
    });
  }

  /** Moves a user's totals to the runs that have no user. The user's runs must be gone first. */
  forget(namespace: string, user: string): Promise<void> {
    return this.untilDone(async (revision) => {
      const rows = await this.store.totalsOfUser(namespace, user, rowsAtATime);
      const tally = new Tally();
      for (const row of rows) {
        const [group, totals] = fromJson<StoredTotals>(row.totals);
        tally.add(namespace, "user", { ...group, user: undefined }, totals, 1);
      }
      const erasing = [...forgetInChanges(namespace, user), ...rows.map(({ id }) => deleteTotals(id))];
      const statements = [...erasing, ...(await tally.statements(this.store))];
      return (await this.store.revise(revision, statements)) && rows.length < rowsAtATime;
    });
  }

  /** Work of this process takes turns, since all but one would be refused and have to start again. */
  private untilDone(step: (revision: number) => Promise<boolean>): Promise<void> {
    const done = this.last.then(async () => {
      while (!(await step(await this.store.revision()))) await yieldIfDue();
    });
    this.last = done.catch(() => {});
    return done;
  }
}
