import { isExactInteger } from "../api/json.js";
import {
  DUMP_SCHEMA,
  defineScalarTag,
  dump,
  EVENT_ID,
  type Event,
  getScalarValue,
  load,
  parseEvents,
} from "../vendor/js-yaml.js";
import { pointerSegment } from "../view/values.js";

/** Writes an integer past 2^53 with all its digits. */
export function toYaml(spec: unknown): string {
  const integers = DUMP_SCHEMA.checkImplicitScalarTag("0");
  const schema = DUMP_SCHEMA.withTags(
    defineScalarTag(integers.tagName, {
      ...integers,
      identify: (value) => isExactInteger(value) || integers.identify(value),
      represent: (value) => JSON.stringify(value),
    }),
  );
  return dump(spec, { schema, lineWidth: -1, noRefs: true });
}

/** The text as data, for drawing only: what it means is the service's to say. Nothing, if it does not parse. */
export function sketchOf(text: string): unknown {
  try {
    return load(text);
  } catch {
    return undefined;
  }
}

/** Gives the line, from 1, of a JSON Pointer in this YAML or JSON, or else that of its nearest ancestor. */
export function lineFinder(text: string): (pointer: string) => number {
  const offsets = offsetsIn(text);
  return (pointer) => {
    let known = pointer;
    while (known !== "" && !offsets.has(known)) known = known.slice(0, Math.max(0, known.lastIndexOf("/")));
    return text.slice(0, Math.max(0, offsets.get(known) ?? 0)).split("\n").length;
  };
}

function offsetsIn(text: string): Map<string, number> {
  const offsets = new Map<string, number>();
  const open: { pointer: string; isMap: boolean; count: number; key: string }[] = [];
  for (const event of eventsIn(text)) {
    if (event.type === EVENT_ID.POP) open.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const parent = open.at(-1);
    // A map's children are its keys and values in turn, and an entry's place is its key's.
    if (parent?.isMap && parent.count % 2 === 0)
      parent.key = event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : "";
    const pointer = parent ? parent.pointer + pointerSegment(parent.isMap ? parent.key : parent.count) : "";
    if (parent) parent.count++;
    const offset = "start" in event ? event.start : "valueStart" in event ? event.valueStart : event.anchorStart;
    if (offset >= 0 && !offsets.has(pointer)) offsets.set(pointer, offset);
    if ("start" in event) open.push({ pointer, isMap: event.type === EVENT_ID.MAPPING, count: 0, key: "" });
  }
  return offsets;
}

function eventsIn(text: string): Event[] {
  try {
    return parseEvents(text, {});
  } catch {
    return [];
  }
}
