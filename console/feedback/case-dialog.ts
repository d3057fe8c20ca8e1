import type { Dataset } from "../../schemas/dataset.js";
import type { Run } from "../../schemas/run.js";
import { kept } from "../api/kept.js";
import { route, send } from "../api/request.js";
import { nameField, required } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { announce } from "../view/announce.js";
import { counted } from "../view/format.js";
import { createExpectedField } from "./expected-field.js";

/** Makes a case of a run. The case takes the run's id, so the service refuses to add it twice. */
export function askForDataset({ id, chain, text, feedback }: Run): void {
  const last = kept<string>(`dataset:${chain?.name}`);
  const hint = "A new name makes a new one. The case gets the run's inputs, vars and history.";
  const dataset = nameField("Data set", route`/datasets`, last.read(), hint);
  // An answer stands as the right one only where someone has said that it is.
  const expected = createExpectedField(feedback?.expected ?? (feedback?.score === 1 ? text : undefined));

  async function add() {
    const name = required(dataset.input);
    const body = { run_id: id, expected: expected.read() };
    const { cases } = await send<Dataset>("POST", route`/datasets/${name}/cases`, body);
    last.write(name);
    announce(`Added to ${name}, which has ${counted(cases, "case")}`);
  }

  openDialog("Add to a data set", "Add case", add, dataset.view, expected.view);
}
