import { createRequire } from "node:module";
import { createContext, Script } from "node:vm";
import type { RE2JS } from "re2js";
import { toJson } from "../../../schemas/json-text.js";
import { messageOf } from "../errors.js";
import { NotBrief, OutOfBounds, type Work } from "./work.js";

const longestPattern = 1000;
const largestProgram = 5000;
const mostKept = 256;
const automatonBytesKept = 256 * 1024;
const compilingMsInATurn = 1000;
/** The most that one instruction costs for one character, which is when RE2 cannot keep its automaton in memory. */
const worstMsForAnInstruction = 1e-4;
const ordinaryMsForACharacter = 1e-4;
const unwatchedMs = 50;

const programs = new Map<string, RE2JS>();
let engine: typeof RE2JS | undefined;
let compilingMs = 0;

/** Why a pattern cannot be used, or nothing if it can. */
export function patternProblem(pattern: string): string | undefined {
  const program = programOf(pattern);
  return typeof program === "string" ? program : undefined;
}

/** Whether an RE2 pattern matches anywhere in the text. Linear time is not enough: the pattern's size multiplies it. */
export function matchesPattern(pattern: string, text: string, work: Work): boolean {
  const program = programs.get(pattern) ?? compileAtACost(pattern, work);
  work.spend(32 + text.length * 1.5);
  if (!work.isBrief) work.patternMs += (32 + text.length) * ordinaryMsForACharacter;
  const worstMs = (text.length + 1) * program.programSize() * worstMsForAnInstruction;
  const started = performance.now();
  const found = worstMs < unwatchedMs ? program.test(text) : within(work.patternMs, () => program.test(text));
  // Capped by the worst case, so that a pause of the whole process is not held against a small match.
  work.patternMs -= Math.min(worstMs, performance.now() - started);
  // `re2()` is beyond the library's documented API, so package.json pins its version.
  // The automaton grows as it is used, and an interrupted match may have left it half built.
  const { dfa } = program.re2();
  if (found === undefined || dfa.maxMem - dfa.memBudget > automatonBytesKept) programs.delete(pattern);
  if (found !== undefined && work.patternMs > 0) return found;
  if (work.isBrief) throw new NotBrief();
  throw new OutOfBounds(`takes too long to match the pattern ${toJson(pattern.slice(0, 60))}`);
}

function compileAtACost(pattern: string, work: Work): RE2JS {
  work.spend(10_000 + pattern.length * 100);
  const before = compilingMs;
  const program = programOf(pattern);
  work.patternMs -= Math.min(pattern.length, compilingMs - before);
  if (typeof program === "string") throw new OutOfBounds(`uses a pattern that ${program}`);
  return program;
}

function programOf(pattern: string): RE2JS | string {
  const kept = programs.get(pattern);
  if (kept) return kept;
  if (pattern.length > longestPattern) return `is longer than ${longestPattern} characters`;
  if (compilingMs > compilingMsInATurn) return "is one of too many costly patterns to compile at once";
  // Checking is synchronous, so the first use cannot await an import.
  engine ??= createRequire(import.meta.url)("re2js").RE2JS as typeof RE2JS;
  if (compilingMs === 0) setImmediate(() => (compilingMs = 0));
  const started = performance.now();
  try {
    const program = engine.compile(engine.translateRegExp(pattern));
    if (program.programSize() > largestProgram) return "is too large once its repetitions are written out";
    // The one-pass engine, which anchored patterns get, is several times slower on long text than the automaton.
    Object.assign(program.re2(), { onepass: null });
    if (programs.size >= mostKept) programs.delete(programs.keys().next().value ?? "");
    programs.set(pattern, program);
    return program;
  } catch (error) {
    return `is not RE2, which has no lookaround or backreferences (${messageOf(error).slice(0, 160)})`;
  } finally {
    compilingMs += performance.now() - started;
  }
}

let watched: { script: Script; context: { task?: () => boolean } } | undefined;

/** Runs a task under a script's timeout, the one way to interrupt synchronous code. Gives nothing when it strikes. */
function within(ms: number, task: () => boolean): boolean | undefined {
  watched ??= { script: new Script("task()"), context: createContext({}) };
  watched.context.task = task;
  try {
    return watched.script.runInContext(watched.context, { timeout: Math.max(1, Math.ceil(ms)) });
  } catch (error) {
    if (messageOf(error).includes("timed out")) return undefined;
    throw error;
  } finally {
    watched.context.task = undefined;
  }
}
