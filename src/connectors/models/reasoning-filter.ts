import { endsInsideJson } from "./find-json.js";
import type { TextSink } from "./model.js";

const opening = "<think>";
const closing = "</think>";

/**
 * Builds an answer from the pieces that a model writes, leaving out its reasoning: a `<think>` block at the start, or
 * all before a lone closing tag (some templates open the block in the prompt), unless it stands in a JSON string.
 * How the pieces are split changes nothing.
 */
export class ReasoningFilter {
  private state: "starting" | "reasoning" | "watching" | "passing";
  private reasoned = false;
  private leadingSpace = "";
  /** What may turn out to be the start of a tag. */
  private held = "";
  private text = "";

  /** For a model that writes no `thinkTags`, all passes as it is. */
  constructor(
    private readonly sink?: TextSink,
    thinkTags = true,
  ) {
    this.state = thinkTags ? "starting" : "passing";
  }

  /** Makes at most one write to the sink. */
  write(piece: string): void {
    let rest: string | undefined = this.held + piece;
    this.held = "";
    while (rest) rest = this[this.state](rest);
  }

  /** The whole answer, which equals what stands written in the sink. */
  end(): string {
    if (this.state !== "reasoning") this.passing(this.leadingSpace + this.held);
    return this.text;
  }

  // Each state takes text, and returns what is left for the next state.

  private starting(text: string): string | undefined {
    const rest = text.trimStart();
    if (!this.reasoned) this.leadingSpace += text.slice(0, text.length - rest.length);
    if (rest.length < opening.length && opening.startsWith(rest)) {
      this.held = rest;
      return undefined;
    }
    const space = this.leadingSpace;
    this.leadingSpace = "";
    if (rest.startsWith(opening)) this.state = "reasoning";
    else this.state = this.reasoned ? "passing" : "watching";
    return this.state === "reasoning" ? rest : space + rest;
  }

  private reasoning(text: string): string | undefined {
    const close = text.indexOf(closing);
    if (close >= 0) return this.restart(text, close);
    this.held = text.slice(1 - closing.length);
    return undefined;
  }

  private watching(text: string): string | undefined {
    if (!text.includes("<")) return this.passing(text);
    const open = text.indexOf(opening);
    const close = text.indexOf(closing);
    const lone = close >= 0 && (open < 0 || close < open) && !endsInsideJson(this.text + text.slice(0, close));
    if (lone && (this.text === "" || (this.sink?.retract() ?? true))) return this.restart(text, close);
    if (open >= 0 || close >= 0) {
      this.state = "passing";
      return text;
    }
    const tail = text.slice(text.lastIndexOf("<"));
    if (opening.startsWith(tail) || closing.startsWith(tail)) this.held = tail;
    return this.passing(text.slice(0, text.length - this.held.length));
  }

  private passing(text: string): undefined {
    if (text === "") return;
    this.text += text;
    this.sink?.write(text);
  }

  private restart(text: string, close: number): string {
    this.state = "starting";
    this.reasoned = true;
    this.text = "";
    return text.slice(close + closing.length);
  }
}
