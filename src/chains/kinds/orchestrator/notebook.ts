import type { Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { Meta, PreviousAction } from "../../../../schemas/kinds/orchestrator.js";
import { deepestJson, jsonSize } from "../../../base/bounded/json-size.js";
import { digestOfValue } from "../../../base/digest.js";
import { availableValues, resultOf, withMain } from "../../compiler/output-shape.js";
import type { Result } from "../../engine/step.js";
import type { Tools } from "./tools.js";

/** How an action ended: with a result or with an error. */
export interface Note {
  id: string;
  tool: string;
  /** What the planner gave it. A value from the datapipe stands as the planner wrote it. */
  inputs: Values;
  result?: Result;
  error?: { code: string; message: string };
  /** Of an unsafe tool's inputs, by which a repeat is known. */
  digest?: string;
  /** Where its calls are in the journal, if it ran. */
  key?: string;
  /** The id of the action whose result it was given, in place of running. */
  repeats?: string;
  /** The actions whose results it took. */
  consumed: Note[];
}

/** A value in the datapipe: an action's main output, or an entry of `meta`. */
export interface Stored {
  value: unknown;
  note?: Note;
}

export interface Attachment {
  name?: string;
  description?: string;
  key: string;
}

export const keyPrefix = "datapipe:";

/** All that one run has learnt, with its datapipe. Keys come from the order of writing, so each execution has the same. */
export class Notebook {
  readonly notes: Note[] = [];
  readonly attachments: Attachment[] = [];
  readonly datapipe = new Map<string, Stored>();
  private readonly keys = new Map<Note, string>();

  constructor(
    private readonly tools: Tools,
    private readonly mostShown: number,
  ) {}

  attach(meta: Meta): void {
    const { value, ...about } = typeof meta === "string" ? { value: meta } : meta;
    const key = `${keyPrefix}meta_${this.attachments.length + 1}`;
    this.attachments.push({ ...about, key });
    this.datapipe.set(key, { value });
  }

  /** Takes in an action of an earlier run, as its caller reports it. */
  recall({ id, tool, inputs = {}, outputs = {}, error }: PreviousAction): void {
    const note: Note = { id: id ?? `previous_${this.notes.length + 1}`, tool, inputs, consumed: [] };
    const chain = this.tools.get(tool)?.chain;
    const { mainName } = chain?.outputShape.mainName
      ? chain.outputShape
      : withMain(availableValues(Object.keys(outputs).map((name) => [name, {}])));
    if (error) this.write({ ...note, error });
    else
      this.write({
        ...note,
        result: resultOf(outputs, mainName),
        digest: chain?.unsafe ? digestOfToolInputs(inputs) : undefined,
      });
  }

  write(note: Note): void {
    this.notes.push(note);
    if (!this.stores(note)) return;
    const key = `${keyPrefix}${note.tool.slice(0, 40).replace(/\W+/g, "_")}-${this.notes.length}`;
    this.keys.set(note, key);
    this.datapipe.set(key, { value: note.result?.main, note });
  }

  /** Whether the action's result is kept from the planner. */
  stores({ tool, result }: Note): boolean {
    return result !== undefined && (this.tools.get(tool)?.piped === true || this.isLong(result.main));
  }

  isLong(value: unknown): boolean {
    if (typeof value === "string") return value.length > this.mostShown;
    // The estimate is rough, but it stops early, and so spares a huge value from being written out.
    const surelyLong = 8 * this.mostShown;
    return (
      jsonSize(value, { characters: surelyLong, depth: deepestJson }) > surelyLong ||
      toJson(value ?? null).length > this.mostShown
    );
  }

  keyOf(note: Note): string | undefined {
    return this.keys.get(note);
  }

  /** An id that was used again names the newer action. */
  named(id: string): Note | undefined {
    return this.notes.findLast((note) => note.id === id);
  }

  /** The actions whose results are stored, and that no successful action has taken. */
  unread(): Note[] {
    // By result, since an action and its repeat share one.
    const consumed = new Set(
      this.notes.flatMap((note) => (note.result ? note.consumed : [])).map(({ result }) => result),
    );
    return this.notes.filter((note) => this.keyOf(note) && !note.repeats && !consumed.has(note.result));
  }

  hasRun(tool: string): boolean {
    return this.notes.some((note) => note.tool === tool && note.result);
  }
}

/** The same for inputs that differ only in the order of their keys. Journals hold it in this encoding. */
export function digestOfToolInputs(inputs: Values): string {
  return Buffer.from(digestOfValue(inputs), "hex").toString("base64url");
}
