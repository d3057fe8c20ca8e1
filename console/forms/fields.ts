import type { Values } from "../../schemas/json.js";
import { kept } from "../api/kept.js";
import { problemOf, ServiceError } from "../api/service-error.js";
import { pointerSegment, valuesOf } from "../view/values.js";
import { createField } from "./field.js";

export interface Fields {
  views: HTMLElement[];
  /** The values that were filled in. It throws, and marks the field, where one is not of its type. */
  read(): Values;
  /** Only those that are of their type. */
  readValid(): Values;
  /** Shows these values in the fields that nothing has been typed in. */
  suggest(values: Values): void;
  /** Keeps what is typed under this name, through Back and a reload. */
  keepAs(name: string): void;
  /** Marks the fields that the service's error names, and throws it on. */
  blame(error: unknown): never;
}

/** A field for each of `{name: JSON Schema}`. `place` is where their values stand in the request. */
export function createFields(schemas: Values, required: unknown[], place: string): Fields {
  const fields = Object.entries(schemas).map(([name, schema]) => ({
    name,
    ...createField(name, valuesOf(schema), required.includes(name)),
  }));

  function readOne({ name, read, blame, focus }: (typeof fields)[number]): [string, unknown] {
    try {
      return [name, read()];
    } catch (error) {
      blame(problemOf(error).detail);
      focus();
      throw new ServiceError({ code: "invalid_input", detail: `Nothing was sent, since "${name}" cannot be read.` });
    }
  }

  return {
    views: fields.map(({ view }) => view),
    read() {
      for (const field of fields) field.blame();
      return Object.fromEntries(fields.map(readOne).filter(([, value]) => value !== undefined));
    },
    readValid() {
      const entries = fields.flatMap(({ name, read }) => {
        try {
          return [[name, read()]];
        } catch {
          return [];
        }
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    },
    suggest(values) {
      for (const { name, suggest } of fields) if (Object.hasOwn(values, name)) suggest(values[name]);
    },
    keepAs(form) {
      for (const { name, keepIn } of fields) keepIn(kept(`field:${form}:${place}/${name}`));
    },
    blame(error) {
      const { errors = [] } = problemOf(error);
      for (const field of fields.toReversed()) {
        const pointer = `${pointerSegment(field.name)}/`;
        const fault = errors.find(({ path }) => [pointer, place + pointer].some((at) => `${path}/`.startsWith(at)));
        field.blame(fault?.message);
        if (fault) field.focus();
      }
      throw error;
    },
  };
}
