import type { Values } from "../../schemas/json.js";
import { listOf, pointerSegment, stringOf, valuesOf } from "../view/values.js";
import { type Block, card, fan, frame, row } from "./blocks.js";
import type { Face } from "./shapes.js";
import { closing, opening, withFallback } from "./states.js";

const mostChains = 500;
const mostAttempts = 5;

/** One chain being laid out. The spec may be half-written, so nothing in it is taken for granted. */
interface ChainToLayOut {
  spec: Values;
  face: Face;
  /** Its name, or the label under which its parent holds it. */
  name: string | undefined;
  child(field: string): Block;
  children(field: string): Block[];
}

/** The chains that hold others, or that do more than one thing. Any other is one card. */
const layouts = new Map<string, (chain: ChainToLayOut) => Block>(
  Object.entries({ pipeline, choice, parallel, map, loop, comparison, orchestrator }),
);

export function layOutChain(root: unknown): Block {
  let count = 0;

  function layOut(value: unknown, pointer: string, label?: string): Block {
    const spec = valuesOf(value);
    const kind = stringOf(spec.type) ?? "no type";
    const name = label ?? stringOf(spec.name);
    const note = [name !== undefined && kind, detailOf(spec)].filter(Boolean).join(" · ");
    const face = { kind, title: name ?? kind, note, pointer, key: pointer };
    if (++count > mostChains) return card(face);

    const child = (field: string, label?: string) => layOut(spec[field], `${pointer}/${field}`, label);
    const children = (field: string) => [
      ...listOf(spec[field]).map((each, index) => layOut(each, `${pointer}/${field}/${index}`)),
      ...Object.entries(valuesOf(spec[field])).map(([key, each]) =>
        layOut(each, `${pointer}/${field}${pointerSegment(key)}`, key),
      ),
    ];
    const block = layouts.get(kind)?.({ spec, face, name, child, children }) ?? card(face);
    if (spec.fallback === undefined) return block;
    return fan([block, { ...child("fallback", "on failure"), isDetour: true }], pointer, withFallback(pointer));
  }

  return layOut(root, "");
}

function detailOf(spec: Values): string | undefined {
  if (spec.type === "http") return stringOf(spec.method) ?? "GET";
  const knowledge = listOf(spec.knowledge).filter(stringOf).join(", ") || undefined;
  return [spec.chain, spec.tool, spec.command, knowledge, spec.model].map(stringOf).find(Boolean);
}

function pipeline({ face, name, children }: ChainToLayOut): Block {
  const [first, ...rest] = children("steps");
  if (!first) return card(face);
  const steps = row(first, ...rest);
  return name === undefined || face.pointer === "" ? steps : frame(steps, face);
}

function choice({ spec, face, child, children }: ChainToLayOut): Block {
  const split = splitInto(face, [...children("choices"), ...children("tools")]);
  return spec.picker === undefined ? split : row(child("picker"), split);
}

function parallel({ face, children }: ChainToLayOut): Block {
  return splitInto(face, children("branches"));
}

function splitInto(face: Face, lanes: Block[]): Block {
  return lanes.length === 0 ? card(face) : row(card(face), fan(lanes, face.key, face.key));
}

function map({ spec, face, child }: ChainToLayOut): Block {
  return frame(child("chain"), { ...face, note: `each of ${bare(spec.over) ?? "a list"}` });
}

function loop({ spec, face, child }: ChainToLayOut): Block {
  return frame(child("chain"), { ...face, note: `until ${bare(spec.until) ?? "…"}` }, true);
}

function comparison({ spec, face, children }: ChainToLayOut): Block {
  const attempts = typeof spec.attempts === "number" && spec.attempts >= 1 ? Math.floor(spec.attempts) : 3;
  const key = opening(face.pointer);
  const sampled = Array.from({ length: Math.min(attempts, mostAttempts) }, (_, index) => {
    const number =
      index + 1 === mostAttempts && attempts > mostAttempts ? `s ${mostAttempts}–${attempts}` : ` ${index + 1}`;
    return card({ ...face, kind: "llm", title: `attempt${number}`, note: stringOf(spec.model) ?? "", key });
  });
  const candidates = children("candidates");
  const lanes = fan(candidates.length > 0 ? candidates : sampled, key, key);
  return row(lanes, card({ ...face, note: stringOf(spec.strategy) ?? "synthesize", key: closing(face.pointer) }));
}

function orchestrator({ spec, face, children }: ChainToLayOut): Block {
  const planning = { ...face, key: opening(face.pointer) };
  const rounds = splitInto({ ...planning, title: "plan", note: stringOf(spec.planner) ?? "react" }, children("tools"));
  const respond = card({ ...face, kind: "llm", title: "respond", note: "", key: closing(face.pointer) });
  // A tool that returns directly ends it with no response.
  return { ...row(frame(rounds, planning, true), respond), exit: face.key };
}

/** A template without its braces. */
function bare(template: unknown): string | undefined {
  return stringOf(template)?.replace(/\{\{|\}\}/g, "");
}
