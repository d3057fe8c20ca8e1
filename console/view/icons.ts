import type { ChainType } from "../../schemas/spec.js";
import { element, shape } from "./dom.js";

type Look = [family: "model" | "flow" | "tool" | "data" | "person", strokes: string];

const search = "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14";
const globe = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2C5 5 5 11 8 14c3-3 3-9 0-12";

/** Strokes on a grid of 16 by 16. */
const looks: Record<ChainType, Look> = {
  llm: ["model", "M8 2l1.6 4.4L14 8l-4.4 1.6L8 14 6.4 9.6 2 8l4.4-1.6z"],
  comparison: ["model", "M2 3h3l4 5h5M2 8h7M2 13h3l4-5"],
  orchestrator: ["model", "M6 2h4v4H6zM8 6v3M3 13V9h10v4M8 9v4"],
  api: ["model", globe],
  retrieval_qa: ["model", search],
  pipeline: ["flow", "M3 4l4 4-4 4M9 4l4 4-4 4"],
  choice: ["flow", "M2 8h4l4-4h4M6 8l4 4h4M12 2l2 2-2 2"],
  parallel: ["flow", "M2 4h12M2 8h12M2 12h12"],
  map: ["flow", "M2 6h8v8H2zM6 3h7v7"],
  loop: ["flow", "M13 8a5 5 0 1 1-2-4M11 1.5V4H8.5"],
  ref: ["flow", "M7 3H3v10h10V9M10 2h4v4M14 2 8 8"],
  http: ["tool", globe],
  read: ["tool", "M4 2h5l3 3v9H4zM6 8h4M6 11h4"],
  fetch: ["tool", "M8 2v8M5 7l3 3 3-3M3 13h10"],
  code: ["tool", "M5 4 2 8l3 4M11 4l3 4-3 4"],
  command: ["tool", "M3 4l4 4-4 4M9 12h4"],
  mcp: ["tool", "M6 2v3M10 2v3M4 5h8v2a4 4 0 0 1-8 0zM8 11v3"],
  retrieve: ["tool", search],
  transform: ["data", "M2 5h11l-3-3M14 11H3l3 3"],
  fail: ["data", "M4 4l8 8M12 4l-8 8"],
  ask: ["person", "M2 3h12v8H8l-3 3v-3H2z"],
  approval: ["person", "M8 2a3 3 0 1 0 0 6 3 3 0 0 0 0-6M3 14c0-4.5 10-4.5 10 0"],
};

const unknown: Look = ["data", "M5.5 6a2.5 2.5 0 1 1 2.5 2.5V10M8 13v.1"];

export function kindIcon(kind: string, place: { x?: number; y?: number } = {}): SVGElement {
  const [family, strokes] = new Map(Object.entries(looks)).get(kind) ?? unknown;
  return shape(
    "svg",
    { class: `icon ${family}`, viewBox: "-6 -6 28 28", width: 28, height: 28, "aria-hidden": "true", ...place },
    shape("rect", { x: -6, y: -6, width: 28, height: 28, rx: 7 }),
    shape("path", { d: strokes }),
  );
}

export function statusBadge(status: string): HTMLElement {
  return element("span", { class: "status", "data-state": status }, status);
}
