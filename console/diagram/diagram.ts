import type { Step } from "../../schemas/step.js";
import { element, shape } from "../view/dom.js";
import { layOutChain } from "./lay-out-chain.js";
import { drawTerminal, drawWire } from "./shapes.js";
import { statesOf } from "./states.js";

const margin = 28;
/** A wide diagram shrinks this far to fit, and then scrolls. */
const smallestScale = 0.75;

export interface Diagram {
  view: HTMLElement;
  /** Lights the way that these steps took, and dims the rest. */
  light(steps: Step[]): void;
  /** Is told the pointer of the chain that a person picks. */
  onPick: (pointer: string) => void;
}

export function createDiagram(spec: unknown): Diagram {
  const drawing = draw(spec);
  const pick = (event: Event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
    const part = event.target instanceof Element ? event.target.closest<SVGElement>("[data-pointer]") : null;
    if (!part) return;
    event.preventDefault();
    diagram.onPick(part.dataset.pointer ?? "");
  };
  const diagram: Diagram = {
    view: element("div", { class: "diagram", click: pick, keydown: pick }, drawing),
    light: (steps) => light(drawing, steps),
    onPick: () => undefined,
  };
  return diagram;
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

function light(drawing: SVGElement, steps: Step[]): void {
  const states = statesOf(steps);
  drawing.classList.toggle("traced", steps.length > 0);
  for (const part of drawing.querySelectorAll<SVGElement>("[data-key]")) {
    const state = states.get(part.dataset.key ?? "") ?? "not reached";
    part.dataset.state = state;
    part.ariaLabel = steps.length > 0 ? `${part.dataset.name}: ${state}` : (part.dataset.name ?? null);
  }
  for (const wire of drawing.querySelectorAll<SVGElement>(".wire")) {
    const { entry, exit = "" } = wire.dataset;
    wire.classList.toggle("lit", entry === undefined ? states.get(exit) === "succeeded" : states.has(entry));
  }
}
