import type { core, ZodError, ZodType } from "zod";
import { isObject, pointerTo } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Fault } from "../errors.js";
import { didYouMean } from "./suggest.js";
import { childOf, fieldsAt } from "./zod-fields.js";

type Issue = core.$ZodIssue;
type Path = PropertyKey[];

const mostFaults = 100;
const mostListed = 24;

const kinds: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
};

/**
 * Zod's issues as faults under `pointer`. Each message starts with its path, and none quotes a value, which may be
 * a secret. At most a hundred are given.
 */
export function faultsOf(schema: ZodType, value: unknown, error: ZodError, pointer: string): Fault[] {
  const faults: Fault[] = [];

  function add(path: Path, code: string, complaint: string): void {
    const place = pointerTo(pointer, ...path);
    faults.push({ path: place, code, message: `${shortened(place) || "The value"} ${complaint}` });
  }

  function addUnknown(path: Path, keys: string[], owner: unknown): void {
    const known = fieldsAt(schema, value, path);
    const unused = known.filter((field) => childOf(owner, field) === undefined);
    const listing = known.length > 0 && known.length <= mostListed ? ` The fields are ${known.join(", ")}.` : "";
    for (const key of keys.slice(0, mostFaults - faults.length)) {
      add([...path, key], "unknown_field", `is not a known field.${didYouMean(key, unused) || listing}`);
    }
  }

  function addAll(issues: Issue[], base: Path): void {
    for (const issue of issues) {
      if (faults.length >= mostFaults) return;
      const path = [...base, ...issue.path];
      const found = path.reduce(childOf, value);
      // A schema may split a text into a list.
      const isInText = typeof path.at(-1) === "number" && typeof path.slice(0, -1).reduce(childOf, value) === "string";
      const nearest = issue.code === "invalid_union" ? nearestOption(issue.errors) : undefined;
      if (issue.code === "unrecognized_keys") addUnknown(path, issue.keys, found);
      else if (isInText) add(path.slice(0, -1), "invalid_field", `has an item that ${complaintOf(issue, "")}`);
      else if (found === undefined && issue.code !== "custom") add(path, "missing_field", missing(issue));
      else if (nearest) addAll(nearest, path);
      else add(path, "invalid_field", complaintOf(issue, found));
    }
  }

  addAll(error.issues, []);
  return faults;
}

/** One line for several faults: the first few, and how many more there are. */
export function summaryOf(faults: Fault[]): string {
  const first = faults.slice(0, 3).map(({ message }) => message);
  return first.join(" ") + (faults.length > first.length ? ` (And ${faults.length - first.length} more.)` : "");
}

function shortened(place: string): string {
  return place.length > 300 ? `${place.slice(0, 150)}…${place.slice(-150)}` : place;
}

/** Of a union's options that take this kind of value at all, the one with the least wrong. */
function nearestOption(options: Issue[][]): Issue[] | undefined {
  const weight = (issue: Issue) => {
    if (issue.code === "unrecognized_keys") return issue.keys.length;
    return issue.code === "invalid_value" && issue.values.length === 1 ? 10 : 1;
  };
  const distance = (issues: Issue[]) => issues.reduce((sum, issue) => sum + weight(issue), 0);
  return options.filter((issues) => !issues.some(refusesKind)).sort((a, b) => distance(a) - distance(b))[0];
}

function refusesKind(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") return issue.errors.length > 0 && nearestOption(issue.errors) === undefined;
  return issue.code === "invalid_type" || issue.code === "invalid_value";
}

/** The values that an enum, a literal or a discriminator allows. */
function allowedValues(issue: Issue): unknown[] {
  if (issue.code === "invalid_value") return issue.values;
  if (issue.code !== "invalid_union") return [];
  return "options" in issue && Array.isArray(issue.options)
    ? issue.options
    : issue.errors.flat().flatMap(allowedValues);
}

function expectations(issue: Issue): string[] {
  if (issue.code === "invalid_type") return [kinds[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    return [...new Set(issue.errors.flat().filter(refusesKind).flatMap(expectations))];
  }
  return allowedValues(issue).map((allowed) => toJson(allowed));
}

function either(options: string[]): string {
  return options.length > 2 ? `${options.slice(0, -1).join(", ")} or ${options.at(-1)}` : options.join(" or ");
}

function missing(issue: Issue): string {
  const expected = expectations(issue).filter((kind) => kind !== "nonoptional");
  return expected.length > 0 ? `is required: give ${either(expected)}.` : "is required.";
}

function kindOf(value: unknown): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (Array.isArray(value)) return "a list";
  if (typeof value === "bigint") return "an integer past 2^53";
  if (typeof value === "number" && !Number.isInteger(value)) return "a fraction";
  return isObject(value) ? "an object" : `a ${typeof value}`;
}

function complaintOf(issue: Issue, found: unknown): string {
  // A schema's own message is a predicate ("must be …") or a sentence; zod's start in one of these ways.
  if (!/^(Invalid|Too (big|small)|Unrecognized)\b/.test(issue.message)) {
    return `${/^[a-z]/.test(issue.message) ? "" : "is not valid: "}${issue.message.replace(/(?<![.?])$/, ".")}`;
  }
  switch (issue.code) {
    case "invalid_type":
    case "invalid_value":
    case "invalid_union": {
      const expected = either(expectations(issue));
      const names = allowedValues(issue).filter((allowed) => typeof allowed === "string");
      if (expected === "") return "fits none of the forms that it may take.";
      if (typeof found === "string" && names.length > 0) return `must be ${expected}.${didYouMean(found, names)}`;
      return `must be ${expected}, not ${kindOf(found)}.`;
    }
    case "too_small":
      if (issue.minimum === 1 && issue.origin in units && !issue.exact) return "must not be empty.";
      return bound(issue.origin, issue.exact ? "exactly" : issue.inclusive ? "at least" : "more than", issue.minimum);
    case "too_big":
      return bound(issue.origin, issue.exact ? "exactly" : issue.inclusive ? "at most" : "less than", issue.maximum);
    case "invalid_format":
      return `must ${formats[issue.format] ?? (issue.format === "regex" ? `match ${issue.pattern}` : `be a valid ${issue.format}`)}.`;
    case "not_multiple_of":
      return `must be a multiple of ${issue.divisor}.`;
    case "invalid_key":
      return `has a name that ${issue.issues[0] ? complaintOf(issue.issues[0], "") : "is not valid."}`;
    default:
      return "is not valid.";
  }
}

const units: Record<string, string> = { string: "characters", array: "items" };

const formats: Record<string, string> = {
  url: "be a full URL, such as https://example.com/v1",
  datetime: "be an RFC 3339 time, such as 2030-01-31T09:00:00Z",
};

function bound(origin: string, relation: string, limit: number | bigint): string {
  return origin in units ? `must have ${relation} ${limit} ${units[origin]}.` : `must be ${relation} ${limit}.`;
}
