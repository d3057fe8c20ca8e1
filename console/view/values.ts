import type { Values } from "../../schemas/json.js";
import { isExactInteger } from "../api/json.js";

/** The value as named values, of which anything but an object has none. */
export function valuesOf(value: unknown): Values {
  const isNamed = typeof value === "object" && value !== null && !Array.isArray(value) && !isExactInteger(value);
  // Any other object that JSON can hold has names and values.
  return isNamed ? (value as Values) : {};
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
