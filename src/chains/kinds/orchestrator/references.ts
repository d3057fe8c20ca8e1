import { isObject } from "../../../../schemas/json.js";
import { quoteAnswer } from "../../engine/repair.js";
import type { Action, Source } from "./action.js";
import { keyPrefix, type Note, type Notebook, type Stored } from "./notebook.js";

const longestReference = 500;
const aKey = new RegExp(`^${keyPrefix}[\\w-]+$`);
/** A price such as `$5.99` is not taken for a mistake. */
const meantAsReference = /^\$[A-Za-z_][\w-]*(\.[^\s.]+)*$/;

/** What one of an action's inputs stands for, or why it is a wrong reference, or nothing where it is a plain value. */
export function sourceOf(
  value: unknown,
  action: Action,
  plan: Action[],
  notebook: Notebook,
): Source | string | undefined {
  if (typeof value !== "string" || !value.startsWith("$") || value.length > longestReference)
    return storedUnder(value, notebook);

  const [id = "", ...path] = value.slice(1).split(".");
  const place = plan.indexOf(action);
  const earlier = plan.slice(0, place).findLast((other) => other.id === id);
  if (earlier) return { action: earlier, path };
  const note = notebook.named(id);
  if (note?.result) return fieldOf(note, path);
  const later = plan.slice(place + 1).find((other) => other.id === id);
  if (later) return { action: later, path };
  if (note) return `the action ${quoteAnswer(id)} failed, so it has no result.`;
  if (id === action.id) return "an action cannot take its own result.";
  return meantAsReference.test(value) ? `no action has the id ${quoteAnswer(id)}.` : undefined;
}

/** The same, for a value that may be a key of the datapipe and no other reference. */
export function storedUnder(value: unknown, { datapipe }: Notebook): Stored | string | undefined {
  if (typeof value !== "string" || value.length > longestReference || !aKey.test(value)) return undefined;
  return datapipe.get(value) ?? `nothing is stored under ${quoteAnswer(value)}.`;
}

/** An action's main output, or a field of that, or else of its outputs; or why there is no such field. */
export function fieldOf(note: Note, path: string[]): Stored | string {
  for (const whole of [note.result?.main, note.result?.outputs]) {
    const value = path.reduce(partOf, whole);
    if (value !== undefined) return { value, note };
  }
  const field = quoteAnswer(path.join("."));
  return `the result of ${quoteAnswer(note.id)} has no field ${field}: it is ${outlineOf(note.result?.main)}.`;
}

function partOf(whole: unknown, name: string): unknown {
  if (Array.isArray(whole)) return /^\d+$/.test(name) ? whole[Number(name)] : undefined;
  return isObject(whole) && Object.hasOwn(whole, name) ? whole[name] : undefined;
}

const mostFieldsNamed = 12;

/** What kind of value this is, with none of its contents. */
export function outlineOf(value: unknown): string {
  if (typeof value === "string") return `text of ${value.length} characters`;
  if (Array.isArray(value)) return `a list of ${value.length} items`;
  if (!isObject(value)) return value === null ? "null" : `a ${typeof value}`;
  const names = Object.keys(value);
  const named = names.slice(0, mostFieldsNamed).map((name) => name.slice(0, 40));
  return `an object with the fields ${named.join(", ")}${names.length > named.length ? " and more" : ""}`;
}
