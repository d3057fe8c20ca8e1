import type { Dataset } from "../../schemas/dataset.js";
import { bodyOf, find, request, route } from "../api/request.js";
import { checkbox, labelled, required } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { linkTo } from "../view/address.js";
import { announce } from "../view/announce.js";
import { element } from "../view/dom.js";
import { counted } from "../view/format.js";
import { goTo } from "../view/go-to.js";

/** Stores a file as a new data set, or as the next version of the one that is named. */
export function askForCases(page: AbortSignal, existing?: string): void {
  const name = element("input", { value: existing, autocomplete: "off" });
  const file = element("input", { type: "file" });
  const adding = checkbox("Add its cases to those of the latest version");
  let addedTo: number | undefined;
  file.addEventListener("change", () => {
    name.value ||= file.files?.[0]?.name.replace(/\.\w+$/, "").replace(/[^\w.-]+/g, "-") ?? "";
  });

  async function upload() {
    required(file);
    const chosen = existing ?? required(name);
    const path = route`/datasets/${chosen}`;
    const latest = await find<Dataset>(path);
    if (latest && existing === undefined && !confirm(`"${chosen}" exists. Store this as its next version?`)) return;
    // After a lost reply, the cases may be in it already.
    addedTo ??= latest?.version;
    const again = `Version ${latest?.version} has been stored since the first try, and may have these cases. Add them again?`;
    if (adding.input.checked && latest?.version !== addedTo && !confirm(again)) return;
    const cases = file.files?.[0];
    const response = await (adding.input.checked
      ? request("POST", `${path}/cases`, cases)
      : request("PUT", path, cases));
    const stored = await bodyOf<Dataset>(response);
    announce(
      response.status === 201
        ? `Stored version ${stored.version}, with ${counted(stored.cases, "case")}`
        : `No changes: it is the same as version ${stored.version}`,
    );
    goTo(linkTo("datasets", chosen), page);
  }

  openDialog(
    existing === undefined ? "New data set" : `New version of ${existing}`,
    "Upload",
    upload,
    labelled("File", file, "CSV, XLSX, JSON Lines or JSON, with a column for each input and one called expected."),
    existing === undefined ? labelled("Name", name) : adding.view,
  );
}
