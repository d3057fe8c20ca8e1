import type { core } from "zod";

type Schema = core.$ZodType;

export function childOf(value: unknown, key: PropertyKey): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

/** The fields that the schema knows for the object at a path. The value decides among a union's options. */
export function fieldsAt(schema: Schema, value: unknown, path: PropertyKey[]): string[] {
  let here = value;
  let forms = formsOf(schema, here);
  for (const key of path) {
    here = childOf(here, key);
    const children = forms.flatMap((form) => childSchema(form, key) ?? []);
    forms = [...new Set(children.flatMap((child) => formsOf(child, here)))];
  }
  return [...new Set(forms.flatMap((form) => (form.type === "object" ? Object.keys(form.shape) : [])))];
}

type Form = core.$ZodTypes["_zod"]["def"];

/** The plain forms that a schema may take for this value, with wrappers and unions opened. */
function formsOf(schema: Schema, value: unknown): Form[] {
  // Every schema is one of zod's own kinds, which only this union tells apart by `type`.
  const form = (schema as core.$ZodTypes)._zod.def;
  if ("innerType" in form) return formsOf(form.innerType, value);
  switch (form.type) {
    case "lazy":
      return formsOf(form.getter(), value);
    case "pipe":
      return [...formsOf(form.in, value), ...formsOf(form.out, value)];
    case "intersection":
      return [...formsOf(form.left, value), ...formsOf(form.right, value)];
    case "union": {
      const tag = "discriminator" in form ? String(form.discriminator) : undefined;
      const fits = (option: Schema) => {
        const tags: ReadonlySet<unknown> | undefined = tag === undefined ? undefined : option._zod.propValues?.[tag];
        return tag === undefined || tags === undefined || tags.has(childOf(value, tag));
      };
      return form.options.filter(fits).flatMap((option) => formsOf(option, value));
    }
    default:
      return [form];
  }
}

function childSchema(form: Form, key: PropertyKey): Schema | undefined {
  switch (form.type) {
    case "object":
      return Object.hasOwn(form.shape, key) ? form.shape[String(key)] : form.catchall;
    case "array":
      return form.element;
    case "tuple":
      return form.items[Number(key)] ?? form.rest ?? undefined;
    case "record":
      return form.valueType;
    default:
      return undefined;
  }
}
