import { percentEncode, refusal } from "../../../connectors/http/request.js";
import { isDots } from "../calls/url-template.js";

/** An OpenAPI path. In each segment, literal text and parameters' names take turns: `{id}.json` is `["", "id", ".json"]`. */
export type PathPattern = string[][];

export function segmentsOf(path: string): string[] {
  return path.replace(/\/$/, "").split("/").slice(1);
}

export function parsePattern(path: string): PathPattern {
  const asInUrls = (text: string) => text.replace(/[^\x21-\x7e]+/g, percentEncode);
  return segmentsOf(path).map((segment) =>
    segment.split(/\{([^{}]+)\}/).map((part, index) => (index % 2 === 0 ? asInUrls(part) : part)),
  );
}

export function parametersOf(pattern: PathPattern): string[] {
  return pattern.flatMap((parts) => parts.filter((_, index) => index % 2 === 1));
}

/** The parameters' values, still encoded, if the path is one of this pattern's. */
export function matchPattern(pattern: PathPattern, segments: string[]): Map<string, string> | undefined {
  const values = new Map<string, string>();
  const fits = (parts: string[], index: number) => matchSegment(parts, segments[index] ?? "", values);
  return pattern.length === segments.length && pattern.every(fits) ? values : undefined;
}

/** One pass with no going back, since both the pattern and the path come from outside. */
function matchSegment(parts: string[], segment: string, values: Map<string, string>): boolean {
  const [opening = ""] = parts;
  if (!segment.startsWith(opening)) return false;
  let position = opening.length;
  for (let index = 1; index < parts.length; index += 2) {
    const [name = "", closing = ""] = parts.slice(index, index + 2);
    const isLast = index + 2 === parts.length;
    const end = isLast ? segment.length - closing.length : segment.indexOf(closing, position + 1);
    if (end <= position || !segment.startsWith(closing, end)) return false;
    values.set(name, segment.slice(position, end));
    position = end + closing.length;
  }
  return position === segment.length;
}

/** The path with these encoded values as its parameters. */
export function fillPattern(pattern: PathPattern, values: ReadonlyMap<string, string>): string {
  const segments = pattern.map((parts) => {
    const segment = parts.map((part, index) => (index % 2 === 0 ? part : values.get(part))).join("");
    if (parts.length === 1 || (segment !== "" && !isDots(segment))) return `/${segment}`;
    throw refusal(`The path parameter "${parts[1]}" may not be "${segment}".`);
  });
  return segments.join("");
}
