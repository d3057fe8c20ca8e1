import type { RunEvent } from "../../schemas/event.js";
import type { Run } from "../../schemas/run.js";
import { counted, harmless, note } from "../terminal/print.js";

const marks: Record<string, string> = { succeeded: "✓", failed: "✗", cancelled: "✗", waiting: "…" };

/** Shows a run as it goes: its text on standard output, and its steps on standard error. */
export class RunDisplay {
  private text = "";
  private written = "";
  private isMidLine = false;
  /** Lines that would break into the text. */
  private readonly held: string[] = [];
  /** A run that goes on after an approval tells its earlier steps again. */
  private readonly told = new Set<string>();
  private readonly toldEarlier = new Set<string>();

  constructor(private readonly shows: { text: boolean; steps: boolean }) {}

  readonly take = (event: RunEvent): void => {
    if (event.type === "step.started") this.step(`▸ ${event.path}`, event.kind);
    else if (event.type === "step.finished") {
      const time = event.status === "waiting" ? "waiting" : `${Math.round(event.duration_ms ?? 0)} ms`;
      this.step(`${marks[event.status] ?? "·"} ${event.path}`, event.error ? `${time}, ${event.error.code}` : time);
    } else if (event.type === "delta" && this.text.length === this.written.length) {
      this.text += event.text;
      this.write(event.text);
    } else if (event.type === "delta") this.reset(this.text + event.text);
    else if (event.type === "text.reset") this.reset(event.text);
  };

  /** Ends what is on show, once the run has ended or waits. */
  rest({ status, text = "", usage, warnings = [], created_at, finished_at }: Run): void {
    if (status === "succeeded" && text !== this.written) {
      this.endLine();
      note("The answer is not the text above, but this:");
      this.write(text);
    }
    this.endLine();
    // What follows a question is a new text.
    if (status === "waiting" && text !== "") this.written = "";
    for (const line of this.held.splice(0)) note(line);
    for (const step of this.told) this.toldEarlier.add(step);
    for (const { message, code } of warnings) note(`warning: ${message} [${code}]`);
    if (!this.shows.steps || finished_at === undefined) return;
    const parts = [`${((Date.parse(finished_at) - Date.parse(created_at)) / 1000).toFixed(1)} s`];
    parts.push(counted(usage.model_calls, "model call"));
    if (usage.input_tokens !== undefined) parts.push(`${usage.input_tokens} + ${usage.output_tokens ?? 0} tokens`);
    if (usage.cost !== undefined) parts.push(`cost ${Number(usage.cost.toPrecision(3))}`);
    note(`${status}: ${parts.join(", ")}`);
  }

  private step(title: string, detail: string): void {
    if (!this.shows.steps || this.toldEarlier.has(title)) return;
    this.told.add(title);
    if (this.shows.text && this.written !== "") this.held.push(`${title} (${detail})`);
    else note(`${title} (${detail})`);
  }

  /** What was written cannot be taken back, so only text that continues it is added. */
  private reset(text: string): void {
    this.text = text;
    if (text.startsWith(this.written)) this.write(text.slice(this.written.length));
  }

  private write(piece: string): void {
    this.written += piece;
    if (!this.shows.text || piece === "") return;
    process.stdout.write(process.stdout.isTTY ? harmless(piece) : piece);
    this.isMidLine = !piece.endsWith("\n");
  }

  private endLine(): void {
    if (this.isMidLine) process.stdout.write("\n");
    this.isMidLine = false;
  }
}
