import type { Case, Dataset } from "../../schemas/dataset.js";
import { find, get, route } from "../api/request.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { buttonRow } from "../view/action-button.js";
import { linkTo, withQuery } from "../view/address.js";
import { valueCell } from "../view/cells.js";
import { deleteButton } from "../view/delete-button.js";
import { createOutlet, element } from "../view/dom.js";
import { counted, formatTime } from "../view/format.js";
import { goTo } from "../view/go-to.js";
import { pagedTable } from "../view/paged-table.js";
import { folded, pageHeading } from "../view/panel.js";
import type { Column } from "../view/table.js";
import { askForCases } from "./upload-dialog.js";

const versionsAround = 4;

const columns: Column<Case>[] = [
  { title: "Case", cell: ({ id }) => element("code", { class: "case", title: id }, id) },
  {
    title: "Inputs",
    cell: ({ inputs, vars, history }) => [
      valueCell(inputs),
      vars && Object.keys(vars).length > 0 && folded("Vars", valueCell(vars)),
      history &&
        folded(
          counted(history.length, "earlier message"),
          history.map(({ role, content }) => valueCell({ [role]: content })),
        ),
    ],
    style: "prose",
  },
  { title: "Expected", cell: ({ expected }) => valueCell(expected), style: "prose" },
];

/** One version of a data set, with its cases. */
export async function datasetPage(ref: string, { signal }: Visit): Promise<ConsolePage> {
  const shown = await get<Dataset>(route`/datasets/${ref}`);
  const { name, version } = shown;
  const dataset = `${name}@${version}`;
  const [versions, table] = await Promise.all([
    versionLinks(shown),
    pagedTable({ path: route`/datasets/${dataset}/cases` }, columns, "Its cases have been erased."),
  ]);
  const outlet = createOutlet();
  const buttons = buttonRow(
    element("a", { class: "button primary", href: withQuery(linkTo("batches", "new"), { dataset }) }, "Run a batch"),
    element("a", { class: "button", href: withQuery(linkTo("optimizations", "new"), { dataset }) }, "Optimize a chain"),
    element("button", { click: () => askForCases(signal, name) }, "New version"),
    deleteButton(outlet, {
      path: route`/datasets/${name}`,
      what: `the data set "${name}"`,
      warning: "All of its versions go with it.",
      done: () => goTo(linkTo("datasets"), signal),
    }),
  );
  const about = `version ${version} · ${counted(shown.cases, "case")} · ${formatTime(shown.created_at)}`;
  return {
    title: name,
    view: [pageHeading([name, " ", element("small", {}, about)], buttons), outlet, versions, table],
  };
}

/** The latest version, and those around the one that is shown. Numbers are not reused, so some may be missing. */
async function versionLinks({ name, version }: Dataset): Promise<HTMLElement> {
  const latest = await get<Dataset>(route`/datasets/${name}`);
  const near = Array.from({ length: 2 * versionsAround + 1 }, (_, index) => version + versionsAround - index);
  const earlier = await Promise.all(
    near.filter((at) => at > 0 && at < latest.version).map((at) => find<Dataset>(route`/datasets/${`${name}@${at}`}`)),
  );
  const links = [latest, ...earlier].map(
    (each) =>
      each &&
      element(
        "a",
        { href: linkTo("datasets", `${name}@${each.version}`), "aria-current": each.version === version && "true" },
        `v${each.version} · ${counted(each.cases, "case")}`,
      ),
  );
  return element("nav", { class: "filters", "aria-label": "Versions" }, links);
}
