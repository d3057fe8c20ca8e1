import { createHash } from "node:crypto";
import type { Case, Dataset } from "../../../schemas/dataset.js";
import { isObject } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { type Page, type PageQuery, pageOf } from "../../../schemas/page.js";
import { inGroups } from "../../base/bounded/in-groups.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { ChainyardError } from "../../base/errors.js";
import { readRequest, readTrace } from "../runs/read-run.js";
import { found, runOf } from "../runs/record.js";
import type { RunDeps } from "../runs/run-deps.js";
import { requireStored } from "../runs/unstored.js";
import { type CaseRow, casesAtATime, type DatasetRow, type DatasetStore } from "../store/datasets.js";
import { newId } from "../store/time-ids.js";
import { turnsOf } from "./history.js";
import { type CasesFile, readRows, type SheetReader } from "./read-rows.js";
import { caseOf, casesOf, idTaken, noCases, type PlacedCase, type Row } from "./row.js";

type Rows = Iterable<Row> | AsyncIterable<Row>;

export const charactersAtATime = 1024 * 1024;

/** Named lists of cases. A version never changes, except that a case made from a run is erased with the run's user. */
export class Datasets {
  constructor(
    private readonly store: DatasetStore,
    private readonly deps: Pick<RunDeps, "runs" | "conversations" | "limits">,
    private readonly reader: SheetReader,
  ) {}

  /** The rows of a file, in any of the forms that a data set takes. */
  read(file: CasesFile): AsyncIterable<Row> {
    return readRows(file, this.reader, this.deps.limits.json_depth);
  }

  /** Stores a new version, unless the latest is the same. With a bad row, nothing is stored. */
  async put(namespace: string, name: string, rows: Rows): Promise<{ dataset: Dataset; created: boolean }> {
    const list_id = newId();
    let isPublished = false;
    try {
      const uploaded = await this.upload(namespace, list_id, rows);
      for (;;) {
        const last = await this.store.get(namespace, name);
        if (last?.digest === uploaded.digest) return { dataset: datasetOf(last), created: false };
        const version = (await this.store.lastVersion(namespace, name)) + 1;
        const row = { name, version, list_id, ...uploaded, cases: uploaded.length, created_at: Date.now() };
        isPublished = await this.store.publish(namespace, row);
        if (isPublished) return { dataset: datasetOf(row), created: true };
      }
    } finally {
      // What this cannot remove, a sweep will.
      if (!isPublished) await this.store.dropList(list_id).catch(() => {});
    }
  }

  /** Stores a version with these cases after the latest one's. A row `{run_id, expected?}` makes a case from that run. */
  async add(namespace: string, name: string, rows: Rows): Promise<Dataset> {
    const given: (Row & { user?: string })[] = [];
    for await (const row of rows) {
      await yieldIfDue(given);
      given.push(await this.fromRun(namespace, row));
    }
    if (given.length === 0) throw noCases();
    for (;;) {
      const version = (await this.store.lastVersion(namespace, name)) + 1;
      const last = await this.store.get(namespace, name);
      const { list_id = newId(), length = 0 } = last ?? {};
      const added = new Map<string, CaseRow>();
      for (const row of given) {
        await yieldIfDue(given);
        const position = length + added.size + 1;
        const read = caseOf(row, position);
        if (added.has(read.id) || (await this.store.hasCase(list_id, read.id, length)))
          throw idTaken(row.place, read.id);
        added.set(read.id, rowOf({ case: read, user: row.user }, position));
      }
      if (!last) await this.store.upload(namespace, list_id, []);
      const row = { name, version, list_id, length: length + added.size, digest: null, created_at: Date.now() };
      if (await this.store.publish(namespace, row, [...added.values()]))
        return this.get(namespace, `${name}@${version}`);
    }
  }

  /** A ref is a name, for the latest version, or `name@version`. */
  async get(namespace: string, ref: string): Promise<Dataset> {
    return datasetOf(await this.find(namespace, ref));
  }

  /** Each data set's latest version, by name. */
  async list(namespace: string, { cursor = "", limit }: PageQuery): Promise<Page<Dataset>> {
    return pageOf(await this.store.latestVersions(namespace, cursor, limit), (row) => row.name, datasetOf);
  }

  async page(namespace: string, ref: string, { cursor, limit }: PageQuery): Promise<Page<Case>> {
    const rows = await this.store.cases(await this.find(namespace, ref), Number(cursor ?? 0), limit);
    return pageOf(
      rows,
      (row) => row.position,
      (row) => fromJson<Case>(row.data),
    );
  }

  /** All of a version's cases, in order, read a few at a time. */
  async *cases(namespace: string, ref: string): AsyncGenerator<PlacedCase> {
    const version = await this.find(namespace, ref);
    for (let after = 0; after < version.length; ) {
      const { rows } = await this.store.cases(version, after, casesAtATime);
      for (const { data, place, user_id } of rows)
        yield { case: fromJson<Case>(data), place: place ?? undefined, user: user_id ?? undefined };
      after = rows.at(-1)?.position ?? version.length;
    }
    // One that was deleted meanwhile has not been read whole.
    await this.find(namespace, `${version.name}@${version.version}`);
  }

  async remove(namespace: string, name: string): Promise<void> {
    if (!(await this.store.remove(namespace, name))) throw noSuchDataset(name);
  }

  private async find(namespace: string, ref: string): Promise<DatasetRow> {
    const [name = ref, version] = ref.split("@");
    const row = await this.store.get(namespace, name, version === undefined ? undefined : Number(version));
    if (!row) throw noSuchDataset(ref);
    return row;
  }

  private async upload(namespace: string, listId: string, rows: Rows): Promise<{ length: number; digest: string }> {
    const hash = createHash("sha256");
    let length = 0;
    async function* numbered() {
      for await (const placed of casesOf(rows)) yield rowOf(placed, ++length);
    }
    const heavy = { weight: charactersAtATime, of: (row: CaseRow) => row.data.length };
    for await (const group of inGroups(numbered(), casesAtATime, heavy)) {
      for (const { data } of group) hash.update(data);
      await this.store.upload(namespace, listId, group);
    }
    return { length, digest: hash.digest("hex") };
  }

  private async fromRun(namespace: string, row: Row): Promise<Row & { user?: string }> {
    if (!isObject(row.value) || typeof row.value.run_id !== "string") return row;
    const { run_id, ...own } = row.value;
    const stored = found(await this.deps.runs.whole(run_id), namespace, run_id);
    const run = await runOf(stored);
    requireStored(run);
    const { inputs, vars, history } = await readRequest(this.deps, stored);
    const turns = turnsOf(new Map((await readTrace(this.deps, stored)).history ?? history).get("") ?? []);
    const { user, feedback } = run;
    const made = {
      id: run_id,
      inputs,
      vars,
      history: turns.length > 0 ? turns : undefined,
      expected: feedback?.expected,
    };
    return { value: { ...made, ...own }, place: row.place, user };
  }
}

function rowOf({ case: stored, place, user }: PlacedCase, position: number): CaseRow {
  return { position, case_id: stored.id, user_id: user ?? null, place: place ?? null, data: toJson(stored) };
}

function datasetOf({ name, version, cases, created_at }: DatasetRow): Dataset {
  return { name, version, cases, created_at: new Date(created_at).toISOString() };
}

function noSuchDataset(ref: string): ChainyardError {
  return new ChainyardError("not_found", `There is no data set "${ref}" in this namespace.`);
}
