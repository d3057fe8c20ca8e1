import { v7 } from "uuid";

/** A UUID that starts with its time, so that ids sort by age and an index on them grows at its end. */
export function newId(): string {
  return v7();
}

/** The source of a pattern that finds such an id. */
export const timeId = "[\\da-f]{8}-[\\da-f]{4}-7[\\da-f]{3}-[\\da-f]{4}-[\\da-f]{12}";

export function timeOf(id: string): number {
  return Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
}

/** Sorts before every id of this time or later, and after every earlier one. */
export function firstIdAt(time: number): string {
  const digits = Math.max(0, Math.floor(time)).toString(16).padStart(12, "0");
  return `${digits.slice(0, 8)}-${digits.slice(8)}`;
}
