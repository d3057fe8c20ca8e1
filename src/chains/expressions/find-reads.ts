import { type Expression, literalText } from "./expression.js";

export interface Reads {
  paths: { path: string[]; tested: number }[];
  usesClock: boolean;
}

/** Paths that are known to be present. */
type Present = string[][];

/** Bounds the comparisons for one read. Forgetting a test only makes a read look unguarded. */
const mostRemembered = 64;

/** The free names that an expression reads, and how much of each path it has tested for by then. */
export function findReads(expression: Expression): Reads {
  const reads: Reads = { paths: [], usesClock: false };
  visit(expression, [], reads);
  return reads;
}

function visit(expression: Expression, present: Present, reads: Reads): void {
  const visitAll = (parts: (Expression | undefined)[], known = present) => {
    for (const part of parts) if (part) visit(part, known, reads);
  };
  const given = (test: Expression | undefined, outcome: boolean) =>
    test ? [...present, ...presentWhen(test, outcome)].slice(-mostRemembered) : present;
  const visitOptions = (options: Expression[]) => {
    for (const option of options) visit(option, [...present, ...leadingPath(option)], reads);
  };
  const path = literalPath(expression);
  if (path) {
    reads.paths.push({ path, tested: Math.max(0, ...present.map((known) => sharedLength(known, path))) });
    return;
  }
  switch (expression.kind) {
    case "member":
      visitAll([expression.container, expression.key]);
      break;
    case "list":
      visitAll(expression.items);
      break;
    case "object":
      visitAll(expression.entries.flat());
      break;
    case "call":
      reads.usesClock ||= expression.name === "today";
      visitAll(expression.operands);
      break;
    case "logic":
      visitAll([expression.left]);
      visitAll([expression.right], given(expression.left, !expression.decidedBy));
      break;
    case "conditional":
      visitAll([expression.test]);
      visitAll([expression.whenTrue], given(expression.test, true));
      visitAll([expression.whenFalse], given(expression.test, false));
      break;
    case "has":
      visitOptions(expression.options);
      break;
    case "optional":
      visitOptions(expression.options);
      visitAll([expression.otherwise]);
      break;
    case "bind":
      visitAll([expression.value, expression.body]);
      break;
    case "macro":
      visitAll([expression.range, expression.test]);
      visitAll([expression.result], given(expression.test, true));
      break;
  }
}

/** `a.b["c"]` as its names, if it is nothing but a free name and literal fields. */
function literalPath(expression: Expression): string[] | undefined {
  if (expression.kind === "name") return [expression.name];
  if (expression.kind !== "member") return undefined;
  const field = literalText(expression.key);
  if (field === undefined) return undefined;
  const path = literalPath(expression.container);
  path?.push(field);
  return path;
}

/** The literal path that a longer one starts with, if any: `a.b` for `a.b[0].c`. */
function leadingPath(expression: Expression): Present {
  const path = literalPath(expression);
  if (path) return [path];
  return expression.kind === "member" ? leadingPath(expression.container) : [];
}

function presentWhen(test: Expression, outcome: boolean): Present {
  if (test.kind === "has") return outcome && test.options.length === 1 ? test.options.flatMap(leadingPath) : [];
  if (test.kind === "logic") {
    if (outcome === test.decidedBy) return [];
    return [...presentWhen(test.left, outcome), ...presentWhen(test.right, outcome)].slice(-mostRemembered);
  }
  if (test.kind !== "call") return [];
  const [first, second] = test.operands;
  if (test.name === "!_" && first) return presentWhen(first, !outcome);
  if (test.name !== "in" || !outcome || !first || !second) return [];
  return leadingPath({ kind: "member", container: second, key: first });
}

function sharedLength(known: string[], path: string[]): number {
  let length = 0;
  while (length < path.length && known[length] === path[length]) length++;
  return length;
}
