import type { Run } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { type Child, element, shape, slot } from "../view/dom.js";
import { kindIcon } from "../view/icons.js";
import { layOutChain } from "./lay-out-chain.js";
import { drawTerminal, drawWire } from "./shapes.js";
import { skippedSteps } from "./skipped-steps.js";
import { statesOf } from "./states.js";

const margin = 28;
/** A wide diagram shrinks this far to fit, and then scrolls. */
const smallestScale = 0.75;

export interface Diagram {
  view: HTMLElement;
  /** Lights the way that these steps took, and dims the rest. */
  light(steps: Step[], run: Run): void;
  /** Is told the pointer of the chain that a person picks. */
  onPick: (pointer: string) => void;
}

/** `recorded` is the trace of the run that the shown one replays. */
export function createDiagram(spec: unknown, recorded: Step[] = []): Diagram {
  const drawing = draw(spec);
  const legend = element("div", { class: "outlet facts" });
  const showBoxless = slot(legend, boxlessView);
  const pick = (event: Event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
    const part = event.target instanceof Element ? event.target.closest<SVGElement>("[data-pointer]") : null;
    if (!part) return;
    event.preventDefault();
    diagram.onPick(part.dataset.pointer ?? "");
  };
  const diagram: Diagram = {
    view: element("div", { class: "diagram", click: pick, keydown: pick }, drawing, legend),
    light(steps, run) {
      const skipped = skippedSteps(spec, recorded, steps, run.differences ?? []);
      light(drawing, steps, run, skipped);
      showBoxless(skipped.filter(({ pointer }) => pointer === undefined));
    },
    onPick: () => undefined,
  };
  return diagram;
}

function boxlessView(skipped: Step[]): Child {
  const chips = skipped.map(({ type, path }) => element("code", { "data-state": "skipped" }, kindIcon(type), path));
  return chips.length > 0 && ["Skipped, with no box in this version:", chips];
}

function draw(spec: unknown): SVGElement {
  const { entry, exit, axis, ...block } = layOutChain(spec);
  const [width, height, level] = [block.width + 2 * margin, block.height + 8, axis + 4];
  const drawing = shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The chain as a diagram" },
    drawWire([6, level], [margin, level], { entry }),
    drawWire([width - margin, level], [width - 6, level], { exit }),
    drawTerminal(6, level, { entry }),
    drawTerminal(width - 6, level, { exit }),
    block.draw(margin, 4),
  );
  Object.assign(drawing.style, { maxWidth: `${width}px`, minWidth: `${width * smallestScale}px` });
  return drawing;
}

function light(drawing: SVGElement, steps: Step[], { error, differences = [] }: Run, skipped: Step[]): void {
  const states = statesOf(steps);
  // A service that stopped had not saved its last steps.
  const isCut = error?.code === "interrupted" || steps.some(({ type }) => type === "unknown");
  const differing = new Set(differences.map(({ path }) => path).filter((path) => path !== "/"));
  for (const { path, pointer, status } of steps)
    if (pointer !== undefined && status === "succeeded" && differing.has(path)) states.set(pointer, "differs");
  drawing.classList.toggle("traced", steps.length > 0);
  for (const part of drawing.querySelectorAll<SVGElement>("[data-key]")) {
    const isSkipped = skipped.some(({ pointer }) => pointer && `${part.dataset.pointer}/`.startsWith(`${pointer}/`));
    const state =
      states.get(part.dataset.key ?? "") ?? (isSkipped ? "skipped" : isCut ? "not recorded" : "not reached");
    part.dataset.state = state;
    part.ariaLabel = steps.length > 0 ? `${part.dataset.name}: ${state}` : (part.dataset.name ?? null);
  }
  for (const wire of drawing.querySelectorAll<SVGElement>(".wire")) {
    const { entry, exit = "" } = wire.dataset;
    wire.classList.toggle(
      "lit",
      entry === undefined ? /succeeded|differs/.test(states.get(exit) ?? "") : states.has(entry),
    );
  }
}
