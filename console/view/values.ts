import type { Values } from "../../schemas/json.js";

/** The value as named values, of which anything but an object has none. */
export function valuesOf(value: unknown): Values {
  // Any other object that JSON can hold has names and values.
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Values) : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A string as it is, and any other value as indented JSON. */
export function readable(value: unknown): string {
  return stringOf(value) ?? JSON.stringify(value ?? null, null, 2);
}

export function pointerSegment(name: string | number): string {
  return `/${String(name).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}
