import type { CallerInfo } from "../../schemas/caller.js";
import { currentAccess, setAccess } from "../api/access.js";
import { get, route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { batchPage } from "../batches/batch-page.js";
import { batchesPage } from "../batches/batches-page.js";
import { newBatchPage } from "../batches/new-batch-page.js";
import { datasetPage } from "../datasets/dataset-page.js";
import { datasetsPage } from "../datasets/datasets-page.js";
import { keysPage } from "../keys/keys-page.js";
import { basePage } from "../knowledge/base-page.js";
import { basesPage } from "../knowledge/bases-page.js";
import { newOptimizationPage } from "../optimizations/new-optimization-page.js";
import { optimizationPage } from "../optimizations/optimization-page.js";
import { optimizationsPage } from "../optimizations/optimizations-page.js";
import { usagePage } from "../usage/usage-page.js";
import type { Address } from "../view/address.js";
import { element } from "../view/dom.js";
import { pageHeading } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import { chainPage } from "./chain.js";
import { chainsPage } from "./chains.js";
import { newChainPage } from "./edit.js";
import type { ConsolePage, Visit } from "./page.js";
import { runPage } from "./run.js";
import { runsPage } from "./runs.js";

type Opened = ConsolePage | Promise<ConsolePage>;

/** The pages at `#/SECTION`, `#/SECTION/new` and `#/SECTION/ID/TAB`. */
interface Section {
  list(visit: Visit): Opened;
  create?(visit: Visit): Opened;
  item?(id: string, visit: Visit, tab?: string): Opened;
}

const sections = new Map<string, Section>([
  ["chains", { list: chainsPage, item: (ref, visit, tab = "run") => chainPage(ref, tab, visit) }],
  ["new", { list: newChainPage }],
  ["runs", { list: runsPage, item: runPage }],
  ["datasets", { list: datasetsPage, item: datasetPage }],
  ["batches", { list: batchesPage, create: newBatchPage, item: batchPage }],
  ["optimizations", { list: optimizationsPage, create: newOptimizationPage, item: optimizationPage }],
  ["knowledge", { list: basesPage, item: basePage }],
  ["usage", { list: usagePage }],
  ["keys", { list: keysPage }],
]);

/** The page at this address, or one that says why it cannot be shown. */
export async function openPage(
  { segments, query }: Address,
  signal: AbortSignal,
  retry: () => void,
): Promise<ConsolePage> {
  const [name = "chains", id, tab] = segments;
  const section = sections.get(name);
  const visit = { query, signal };
  try {
    if (!currentAccess().caller) await identify();
    if (id === "new" && section?.create) return await section.create(visit);
    const page = await (id === undefined ? section?.list(visit) : section?.item?.(id, visit, tab));
    return page ?? { title: "No such page", view: pageHeading("The console has no such page") };
  } catch (error) {
    const again = element("div", {}, element("button", { click: retry }, "Try again"));
    return { title: "Error", view: [pageHeading("This cannot be shown"), problemView(problemOf(error)), again] };
  }
}

async function identify(): Promise<void> {
  const caller = await get<CallerInfo>(route`/caller`);
  setAccess({ caller, ...currentAccess() });
}
