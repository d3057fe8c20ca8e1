import { harmless, note } from "./print.js";

const barWidth = 24;
const notePauseMs = 30_000;
const clearLine = "\r\x1b[K";

/** A bar that redraws its own line on a terminal. Elsewhere only the notes are written. */
export class ProgressBar {
  private done = 0;
  private label = "";
  private notedAt = Date.now();

  constructor(private readonly total: number) {}

  begin(label: string): void {
    this.label = harmless(label).replace(/\s/g, " ");
    this.draw();
  }

  advance(): void {
    this.done++;
    this.draw();
  }

  /** For work that is counted elsewhere. Where there is no terminal, as in CI, it writes a line now and then. */
  show(done: number, label: string): void {
    this.done = done;
    this.begin(label);
    if (process.stderr.isTTY || Date.now() - this.notedAt < notePauseMs) return;
    this.notedAt = Date.now();
    note(`${done}/${this.total} ${this.label}`);
  }

  /** Writes a line above the bar. */
  note(line: string): void {
    this.clear();
    note(line);
    this.draw();
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(clearLine);
  }

  private draw(): void {
    if (!process.stderr.isTTY) return;
    const bar = "█".repeat((barWidth * this.done) / this.total).padEnd(barWidth, "░");
    // Wrapping is off while it is written, so that a long name is cut at the edge.
    process.stderr.write(`${clearLine}\x1b[?7l${bar} ${this.done}/${this.total} ${this.label}\x1b[?7h`);
  }
}
