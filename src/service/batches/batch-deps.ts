import type { Settings } from "../../../schemas/settings.js";
import type { Datasets } from "../datasets/datasets.js";
import type { RunDeps } from "../runs/run-deps.js";
import type { Runs } from "../runs/runs.js";
import type { BatchCaseStore } from "../store/batch-cases.js";
import type { BatchStore } from "../store/batches.js";

/** What the parts of the batches service work with. */
export interface BatchDeps extends RunDeps {
  batches: BatchStore;
  cases: BatchCaseStore;
  datasets: Datasets;
  runService: Runs;
  providers: Settings["providers"];
}
