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
  type ScalarEvent,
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

/** Where a value is written: the offset of its key, and the value itself if it is text. */
interface Place {
  offset: number;
  scalar?: ScalarEvent;
}

/**
 * Gives the line, from 1, of a JSON Pointer in this YAML or JSON, or else that of its nearest ancestor. Given what is
 * wrong there, it looks for the line that is meant inside a block of text.
 */
export function lineFinder(text: string): (pointer: string, complaint?: string) => number {
  const places = placesIn(text);
  return (pointer, complaint = "") => {
    let known = pointer;
    while (known !== "" && !places.has(known)) known = known.slice(0, Math.max(0, known.lastIndexOf("/")));
    const { offset = 0, scalar } = places.get(known) ?? {};
    return text.slice(0, (scalar && offsetMeant(text, scalar, complaint)) ?? offset).split("\n").length;
  };
}

/** A complaint about a template gives a line and a column of its value, or quotes a name that it reads. */
function offsetMeant(text: string, scalar: ScalarEvent, complaint: string): number | undefined {
  const value = getScalarValue(text, scalar);
  const [, line = 1, column] = / at (?:line (\d+), )?column (\d+)/.exec(complaint) ?? [];
  const [, name] = /"([\w.]+)"/.exec(complaint) ?? [];
  const linesBefore = value.split("\n").slice(0, Number(line) - 1);
  const index = column
    ? linesBefore.reduce((sum, each) => sum + each.length + 1, Number(column) - 1)
    : value.search(new RegExp(`\\{\\{[^}]*\\b${name}\\b`));
  if (index < 0) return undefined;
  // Indenting and folding change only white space, so the other characters keep their order.
  const count = value.slice(0, index).replace(/\s/g, "").length;
  const written = [...text.slice(scalar.valueStart, scalar.valueEnd).matchAll(/\S/g)];
  const found = written[count] ?? written.at(-1);
  return found && scalar.valueStart + found.index;
}

function placesIn(text: string): Map<string, Place> {
  const places = new Map<string, Place>();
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
    const scalar = event.type === EVENT_ID.SCALAR ? event : undefined;
    if (offset >= 0) places.set(pointer, { offset: places.get(pointer)?.offset ?? offset, scalar });
    if ("start" in event) open.push({ pointer, isMap: event.type === EVENT_ID.MAPPING, count: 0, key: "" });
  }
  return places;
}

function eventsIn(text: string): Event[] {
  try {
    return parseEvents(text, {});
  } catch {
    return [];
  }
}
