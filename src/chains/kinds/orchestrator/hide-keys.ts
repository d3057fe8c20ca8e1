import type { ChatModel, TextSink } from "../../../connectors/models/model.js";
import type { Context } from "../../engine/context.js";
import { keyPrefix } from "./notebook.js";

/** Something must stand in a key's place, or the text on its two sides could join into another. */
const gap = "…";
const keys = new RegExp(`${keyPrefix}[\\w-]+`, "gi");
const blankStart = new RegExp(`^[\\s${gap}]+`);

export function hideKeys(text: string): string {
  return text.replace(keys, gap);
}

/** A response as its reader gets it. One that is only space and keys is empty. */
export function presentable(text: string): string {
  return hideKeys(text).replace(blankStart, "");
}

/** Passes on what `presentable` leaves of a text, however it is split, holding back only what may become a key. */
export class KeylessSink implements TextSink {
  private held = "";
  private hasWritten = false;

  constructor(private readonly sink: TextSink) {}

  write(piece: string): void {
    const text = this.held + piece;
    const last = [...text.matchAll(keys)].at(-1);
    const keysEnd = last ? last.index + last[0].length : 0;
    const endsInKey = last !== undefined && keysEnd === text.length;
    const cut = endsInKey ? last.index : text.length - openingLength(text.slice(keysEnd));
    // One letter of a key stands for all, so an endless one costs nothing.
    this.held = text.slice(cut, cut + keyPrefix.length + 1);
    this.pass(text.slice(0, cut));
  }

  end(): void {
    this.pass(this.held);
  }

  retract(): boolean {
    if (!this.sink.retract()) return false;
    [this.held, this.hasWritten] = ["", false];
    return true;
  }

  private pass(text: string): void {
    const shown = this.hasWritten ? hideKeys(text) : presentable(text);
    if (shown === "") return;
    this.hasWritten = true;
    this.sink.write(shown);
  }
}

/** How many of the text's last characters are the start of `datapipe:`. */
function openingLength(text: string): number {
  let length = Math.min(text.length, keyPrefix.length);
  while (length > 0 && !keyPrefix.startsWith(text.slice(-length).toLowerCase())) length -= 1;
  return length;
}

/** A context whose model calls give no key, in their replies or in what they stream. */
export function withKeysHidden(context: Context): Context {
  const { models } = context;
  const complete: ChatModel["complete"] = async (request, options) => {
    const sink = options.sink && new KeylessSink(options.sink);
    const reply = await models.complete(request, { ...options, sink });
    sink?.end();
    return { ...reply, text: presentable(reply.text) };
  };
  return { ...context, models: { ...models, complete } };
}
