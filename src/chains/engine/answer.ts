import type { TextSink } from "../../connectors/models/model.js";
import type { Progress } from "./progress.js";

/** The run's answer, as far as it has been written. */
export class Answer implements TextSink {
  text = "";
  /** How the model call that wrote it ended, where that was not by itself. */
  finishReason: string | undefined;
  /** When the first of the text was written, in epoch milliseconds. */
  firstTextAt: number | undefined;

  constructor(private readonly progress: Progress) {}

  write(text: string): void {
    if (text === "") return;
    this.firstTextAt ??= Date.now();
    this.set(this.text + text);
    if (!this.progress.hasListeners) return;
    this.progress.heard = true;
    this.progress.emit({ type: "delta", text });
  }

  retract(): boolean {
    if (this.progress.heard) return false;
    this.set("");
    this.firstTextAt = undefined;
    this.finishReason = undefined;
    return true;
  }

  /** Writes whatever of the whole answer has not been streamed. */
  complete(whole: string): void {
    if (whole.startsWith(this.text)) {
      this.write(whole.slice(this.text.length));
      return;
    }
    this.set(whole);
    this.progress.emit({ type: "text.reset", text: whole });
  }

  private set(text: string): void {
    this.text = text;
    this.progress.textLength = text.length;
  }
}
