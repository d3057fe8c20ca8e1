import type { Fault } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import { FileUses } from "./file-uses.js";
import type { Reader } from "./required-inputs.js";

const mostListed = 200;

/** All that one check has found. Each message starts with its place. */
export class Findings {
  readonly errors: Fault[] = [];
  readonly warnings: Fault[] = [];
  /** The steps and their nesting so far, with refs counted in. */
  size = 0;
  depth = 0;
  /** The most exchanges that are read of each history, by thread. */
  readonly windows = new Map<string, number>();
  /** Whether anything reads `run.state`, or changes it. */
  usesState = false;
  readonly files = new FileUses();
  takesClientTools = false;
  /** The paths that templates have read so far of `steps`, `inputs` and `error`. */
  readonly scopeReads: string[][] = [];
  /** Some of the names that chains in the spec give, to suggest for a misspelt one. */
  private readonly given = new Set<string>();
  private readonly seen = new Set<string>();

  /** Takes faults that other modules worded, whose messages may or may not start with their place. */
  adopt(faults: Fault[]): void {
    for (const { path, code, message } of faults) {
      const placed = message.startsWith("/") || message.startsWith("The ");
      this.add(this.errors, { path, code, message: placed ? message : `${path}: ${message}` });
    }
  }

  error(path: string, code: string, complaint: string): void {
    this.add(this.errors, { path, code, message: `${path || "The chain"} ${complaint}` });
  }

  warn(path: string, code: string, complaint: string): void {
    this.add(this.warnings, { path, code, message: `${path || "The chain"} ${complaint}` });
  }

  noteGiven(names: Iterable<string>): void {
    if (this.given.size < mostListed) for (const name of names) this.given.add(name);
  }

  /** Blames each place that reads a name which is not there. */
  missing(name: string, readers: Reader[], known: Iterable<string>): void {
    if (this.errors.length >= mostListed) return;
    const nobody = `which nothing provides.${didYouMean(name, known) || didYouMean(name, this.given)}`;
    const somebody = `which an earlier step gives on some paths only. Test for it with has(${name}), or declare it in inputs with a default.`;
    for (const { pointer, conditional } of readers) {
      this.error(pointer, "missing_input", `reads "${name}", ${conditional ? somebody : nobody}`);
    }
  }

  /** A chain with its own memory is stored under its name, so two of one name would mix their histories. */
  claimThread(name: string, pointer: string, underMap: boolean): void {
    if (underMap) this.error(pointer, "invalid_field", "has its own memory under a map, whose items would share it.");
    else if (this.windows.has(name)) {
      this.error(pointer, "duplicate_name", `has its own memory under the name "${name}", as another chain has.`);
    }
    this.readHistory(name, 0);
  }

  readHistory(thread: string, window: number): void {
    this.windows.set(thread, Math.max(window, this.windows.get(thread) ?? 0));
  }

  private add(list: Fault[], fault: Fault): void {
    if (list.length >= mostListed || this.seen.has(fault.message)) return;
    this.seen.add(fault.message);
    list.push(fault);
  }
}
