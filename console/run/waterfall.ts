import type { Run } from "../../schemas/run.js";
import type { Call, Step } from "../../schemas/step.js";
import { element, fill, slot } from "../view/dom.js";
import { formatCost, formatDuration, formatTokens } from "../view/format.js";
import { kindIcon } from "../view/icons.js";
import { stepDetail, usageOf } from "./step-detail.js";
import { inTreeOrder, type PlacedStep } from "./step-tree.js";

const rowsAtOnce = 300;

/** The times at which the track starts and ends. */
type Span = [start: number, end: number];

export interface Waterfall {
  view: HTMLElement;
  show(steps: Step[], run: Run): void;
  /** Opens the first step of the chain at this pointer. */
  reveal(pointer: string): void;
}

export function createWaterfall(): Waterfall {
  const rows = new Map<string, ReturnType<typeof createRow>>();
  const list = element("div");
  const titles = ["Step", "Timeline", "Time", "Tokens", "Cost"].map((title) => element("span", {}, title));
  const more = element("button", { click: () => extendTo(limit + rowsAtOnce) }, "Show more steps");
  const footer = element("footer", { hidden: true }, more);
  let placed: PlacedStep[] = [];
  let differing = new Set<string>();
  let limit = rowsAtOnce;

  function extendTo(count: number) {
    limit = Math.max(limit, count);
    const start = placed.reduce((first, { step }) => Math.min(first, Date.parse(step.started_at)), Infinity);
    const end = placed.reduce((last, { step }) => Math.max(last, endOf(step)), start + 1);
    const shown = placed.slice(0, limit);
    for (const [position, each] of shown.entries()) {
      const row = rows.get(each.key) ?? createRow();
      rows.set(each.key, row);
      row.show(each, [start, end], differing.has(each.step.path));
      // Moving a row would take the focus from it.
      if (list.children[position] !== row.view) list.insertBefore(row.view, list.children[position] ?? null);
    }
    while (list.children.length > shown.length) list.lastElementChild?.remove();
    footer.hidden = placed.length <= limit;
  }

  return {
    view: element("div", { class: "waterfall" }, element("div", { class: "titles" }, titles), list, footer),
    show(steps, { chain, differences }) {
      placed = inTreeOrder(steps).map((each) => ({ ...each, name: each.name || (chain?.name ?? "inline") }));
      differing = new Set(differences?.map(({ path }) => path));
      extendTo(limit);
    },
    reveal(pointer) {
      const position = placed.findIndex(({ step }) => step.pointer === pointer);
      extendTo(position + 1);
      rows.get(placed[position]?.key ?? "")?.open();
    },
  };
}

function createRow() {
  const label = element("span", { class: "name" });
  const track = element("span", { class: "track" });
  const figures = element("span", { class: "figures" });
  const summary = element("summary", {}, label, track, figures);
  const detail = element("div", { class: "detail" });
  const showDetail = slot(detail, ({ step, isPlan }: PlacedStep) => stepDetail(step, isPlan));
  const showName = slot(label, ({ name, type, status }: Record<"name" | "type" | "status", string>) => [
    kindIcon(type),
    element("b", { title: name }, name),
    element("small", {}, status === "succeeded" ? type : status),
  ]);
  const showFigures = slot(figures, (texts: string[]) => texts.map((text) => element("span", {}, text)));
  let current: PlacedStep | undefined;
  const view = element("details", { toggle: () => current && showDetail(current) }, summary, detail);
  return {
    view,
    show({ step, depth, name, key, isPlan }: PlacedStep, span: Span, differs: boolean) {
      const status = differs && step.status === "succeeded" ? "differs" : step.status;
      current = { step, depth, name, key, isPlan };
      view.dataset.state = status;
      view.style.setProperty("--depth", String(Math.min(depth, 8)));
      showName({ name, type: step.type, status });
      const usage = usageOf(step.calls);
      const took = step.status === "running" ? endOf(step) - Date.parse(step.started_at) : step.duration_ms;
      fill(
        track,
        bar(step, span, "bar"),
        step.calls.map((call) => bar(call, span, "bar made")),
      );
      showFigures([formatDuration(took), formatTokens(usage), formatCost(usage.cost)]);
      if (view.open) showDetail(current);
    },
    open() {
      view.open = true;
      summary.focus();
    },
  };
}

function endOf(timed: Step | Call): number {
  const start = Date.parse(timed.started_at);
  return "status" in timed && timed.status === "running"
    ? Math.max(start, Date.now())
    : start + (timed.duration_ms ?? 0);
}

function bar(timed: Step | Call, [start, end]: Span, style: string): HTMLElement {
  const share = (time: number) => `${(100 * Math.min(end - start, Math.max(0, time - start))) / (end - start)}%`;
  const view = element("span", { class: style });
  view.style.left = share(Date.parse(timed.started_at));
  view.style.right = `calc(100% - ${share(endOf(timed))})`;
  return view;
}
