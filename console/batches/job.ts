import type { Batch } from "../../schemas/batch.js";
import { hasEnded, poll } from "../api/poll.js";
import { request } from "../api/request.js";
import type { Trouble } from "../api/service-error.js";
import { actionButton, buttonRow } from "../view/action-button.js";
import { linkTo } from "../view/address.js";
import { chainLink, idLink, refOf } from "../view/cells.js";
import { deleteButton } from "../view/delete-button.js";
import { type Child, createOutlet, element, slot } from "../view/dom.js";
import { formatCost, formatRunTime, formatTime, shortId, spendingOf } from "../view/format.js";
import { goTo } from "../view/go-to.js";
import { statusBadge } from "../view/icons.js";
import { pageHeading } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import type { Column } from "../view/table.js";

/** What a batch and an optimization have in common: long work on a chain and its cases. */
export type Job = Pick<Batch, "id" | "status" | "chain" | "dataset" | "usage" | "error" | "created_at" | "finished_at">;

const nouns = { batches: "batch", optimizations: "optimization" };

type Section = keyof typeof nouns;

/** The columns of a list of jobs, around those of its own. */
export function jobColumns<Item extends Job>(section: Section, title: string, own: Column<Item>[]): Column<Item>[] {
  return [
    { title, cell: ({ id }) => idLink(section, id) },
    { title: "Status", cell: ({ status }) => statusBadge(status) },
    { title: "Chain", cell: ({ chain }) => refOf(chain) ?? "inline" },
    { title: "Data set", cell: ({ dataset }) => dataset, style: "minor" },
    ...own,
    { title: "Cost", cell: ({ usage }) => formatCost(usage.cost), style: "number minor" },
    { title: "Started", cell: ({ created_at }) => formatTime(created_at), style: "number minor" },
  ];
}

interface JobParts<Shown> {
  outlet: HTMLElement;
  /** Its own buttons, once it has ended. */
  buttons(job: Shown): Child;
  /** Is called now, and whenever it has been read again. */
  show(job: Shown): void;
}

/** The top of a job's page, kept up to date until the job ends: its status, what it spent, and what can be done. */
export function followJob<Shown extends Job>(
  section: Section,
  first: Shown,
  page: AbortSignal,
  parts: JobParts<Shown>,
) {
  const { id, chain, dataset } = first;
  const [noun, path] = [nouns[section], `v1/${section}/${encodeURIComponent(id)}`];
  const [status, spent] = [element("span", { role: "status" }), element("div", { class: "facts" })];
  const [buttons, notes] = [buttonRow(), createOutlet()];
  const cancel = actionButton(`Cancel ${noun}`, parts.outlet, () => request("POST", `${path}/cancel`));
  const remove = deleteButton(parts.outlet, {
    path,
    what: `this ${noun}`,
    warning: "Its results and its runs go with it.",
    done: () => goTo(linkTo(section), page),
  });
  let latest = first;

  const showStatus = slot(status, statusBadge);
  const showSpent = slot(spent, (facts: string[]) => facts.map((fact) => fact !== "" && element("span", {}, fact)));
  const showButtons = slot(buttons, (isOver: boolean) => (isOver ? [parts.buttons(latest), remove] : cancel));
  const showNotes = slot(notes, ({ error, trouble }: Pick<Job, "error"> & { trouble?: Trouble }) => [
    error && problemView({ ...error, detail: error.message }),
    trouble && problemView(trouble),
  ]);
  void poll(
    path,
    first,
    page,
    (job) => job,
    (job, trouble) => {
      latest = job;
      showStatus(job.status);
      showSpent([formatTime(job.created_at), formatRunTime(job), ...spendingOf(job.usage)]);
      showButtons(hasEnded(job));
      showNotes({ error: job.error, trouble });
      parts.show(job);
    },
  );

  const cases = dataset && [" on ", element("a", { href: linkTo("datasets", dataset) }, dataset)];
  const title = [
    element("span", {}, chainLink(chain), cases),
    element("small", { title: id }, `${noun} ${shortId(id)}`),
  ];
  return [pageHeading(title, buttons), element("div", { class: "facts" }, status, spent), parts.outlet, notes];
}
