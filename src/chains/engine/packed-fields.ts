import { fromJson } from "../../../schemas/json-text.js";
import { fromLongJson } from "../../base/text/parse-data.js";
import type { LongTexts, Packed } from "./long-texts.js";

/** An entry or a step. Of a field that is long, `packed` has the form that is stored. */
export interface Packable {
  packed?: Record<string, Packed>;
}

/** By the getter of a packed field, which a copy of its record has too. */
const jsonBehind = new WeakMap<object, () => string>();

/** Has packed fields be unpacked when they are read, so that a text that many records use is in memory once. */
export function unpackOnRead(record: Packable, texts: LongTexts, fields = Object.keys(record.packed ?? {})): void {
  for (const field of fields) {
    const json = () => texts.jsonOf(record.packed?.[field] ?? []);
    const get = () => fromJson(json());
    jsonBehind.set(get, json);
    Object.defineProperty(record, field, { get, enumerable: true, configurable: true });
  }
}

/** A copy that has its values, of which the long ones are read on another thread. */
export async function unpacked<Holder extends Packable>(record: Holder): Promise<Holder> {
  const copy: Record<string, unknown> = {};
  for (const [field, { get, value }] of Object.entries(Object.getOwnPropertyDescriptors(record))) {
    const json = get && jsonBehind.get(get)?.();
    copy[field] = json === undefined ? value : await fromLongJson(json);
  }
  // It has every field of the record.
  return copy as Holder;
}

/** A copy with some fields changed, which unpacks nothing. */
export function changed<Holder extends Packable>(record: Holder, changes: Partial<Holder>): Holder {
  const fields = { ...Object.getOwnPropertyDescriptors(record), ...Object.getOwnPropertyDescriptors(changes) };
  // It has every field of the record.
  return Object.defineProperties({}, fields) as Holder;
}

/** The record as it is stored: without the fields that `packed` stands for. `unpackOnRead` gives them back. */
export function storedForm<Holder extends Packable>(record: Holder): Holder {
  const { packed } = record;
  if (!packed) return record;
  const stored: Partial<Holder> = {};
  for (const field in record) if (!Object.hasOwn(packed, field)) stored[field] = record[field];
  // It lacks only what `packed` stands for.
  return stored as Holder;
}
