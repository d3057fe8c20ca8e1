import { join } from "node:path";
import { readTextFile, wrongSetting } from "./setting-source.js";

export type Variables = ReadonlyMap<string, string>;

const assignment = /(?:export +|set +)?([A-Za-z_][\w.-]*)[ \t]*=/y;
const blankOrComment = /[^\S\n]*(?:#[^\n]*)?(?:\n|$)/y;
const indent = /[^\S\n]*/y;
const quoted = /[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|[“‘]([^\n]*)[”’])/sy;
const unquoted = /(?![ \t]*["'`“‘])([^\n]*?)(?=[ \t]#|\n|$)/y;

/** The environment over the folder's `.env`. An empty variable counts as unset. */
export function readEnvironment(environment: NodeJS.ProcessEnv, folder: string): Variables {
  const file = parseDotEnv(readTextFile(join(folder, ".env"), ".env") ?? "");
  const variables = new Map<string, string>();
  for (const [name, value] of [...file, ...Object.entries(environment)]) {
    if (value?.trim()) variables.set(name, value.trim());
  }
  return variables;
}

/** Node's own reader passes over a line that it cannot read, so a mistyped key would silently be no key. */
function parseDotEnv(source: string): Map<string, string> {
  const text = source.replace(/\r\n?/g, "\n");
  const variables = new Map<string, string>();
  let offset = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  const mistake = (reason: string) => wrongSetting(`.env:${text.slice(0, offset).split("\n").length}: ${reason}`);

  while (offset < text.length) {
    if (take(blankOrComment)) continue;
    take(indent);
    const name = take(assignment)?.[1];
    if (name === undefined) throw mistake("expected NAME=value, or a comment that starts with #.");
    const match = take(quoted) ?? take(unquoted);
    if (match === null) throw mistake(`the quote that opens ${name}'s value is never closed.`);
    if (!take(blankOrComment)) throw mistake(`there is more text after the quote that closes ${name}'s value.`);
    const value = match.slice(1).find((group) => group !== undefined) ?? "";
    // Only the quote is escaped, so that a Windows path such as "C:\new" stays whole.
    variables.set(name, match[0].trimStart().startsWith('"') ? value.replaceAll('\\"', '"') : value);
  }
  return variables;
}

/** A warning of the variables whose quotes came along with their value, as `docker run --env-file` leaves them. */
export function quotesWarning(environment: NodeJS.ProcessEnv): string | undefined {
  const names = Object.keys(environment).filter((name) => /^\s*(["']).*\1\s*$/s.test(environment[name] ?? ""));
  if (names.length === 0) return undefined;
  return `The quotes around ${names.join(", ")} are part of the value. docker run --env-file keeps quotes, so write that file without them.`;
}
