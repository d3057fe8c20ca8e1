import type { Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { Note, Notebook } from "./notebook.js";

const longestError = 1000;

/**
 * The actions so far, as one line of JSON each, so that nothing in a result can pass for a part of the prompt.
 * `inPlaceOfStored` gives the fields that stand for a result which is in the datapipe.
 */
export function quoteNotes(notebook: Notebook, inPlaceOfStored: (note: Note) => Values): string {
  const lines = notebook.notes.map((note) =>
    toJson({
      id: note.id,
      tool: note.tool,
      inputs: shortened(Object.entries(note.inputs), notebook),
      ...outcomeOf(note, notebook, inPlaceOfStored),
    }),
  );
  return lines.join("\n");
}

/** How an action ended, as a model is told. */
export function outcomeOf(note: Note, notebook: Notebook, inPlaceOfStored: (note: Note) => Values): Values {
  const { result, error, repeats } = note;
  if (!result) return { error: error?.message.slice(0, longestError) };
  if (repeats !== undefined) return { note: `Not done again: it repeats "${repeats}", and has the same result.` };
  if (notebook.stores(note)) return inPlaceOfStored(note);
  const { main, mainName, outputs } = result;
  const others = main === outputs ? [] : Object.entries(outputs).filter(([name]) => name !== mainName);
  return { result: main, other_outputs: others.length > 0 ? shortened(others, notebook) : undefined };
}

function shortened(values: [string, unknown][], notebook: Notebook): Values {
  return Object.fromEntries(
    values.map(([name, value]) => [name, notebook.isLong(value) ? "(too long to show)" : value]),
  );
}

/** A part of a prompt under its heading, or nothing where it is empty. */
export function section(heading: string, text: string | undefined): string | undefined {
  return text ? `${heading}:\n${text}` : undefined;
}
