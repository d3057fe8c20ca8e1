import { currentNamespace } from "../api/access.js";
import { keep, recall } from "../api/storage.js";

/** Drafts that the browser would not store. They last as long as the page does. */
const unstored = new Map<string, string>();

export interface Draft {
  read(): string | undefined;
  /** Given nothing, it forgets the draft. */
  write(text: string | undefined): void;
}

/** Unsaved text by name. The tab's copy keeps two tabs apart, and the browser's outlives the tab. */
export function draftOf(name: string): Draft {
  const key = `draft:${currentNamespace()}:${name}`;
  return {
    read: () => unstored.get(key) ?? recall("sessionStorage", key) ?? recall("localStorage", key),
    write(text) {
      const stored = [keep("sessionStorage", key, text), keep("localStorage", key, text)];
      if (text === undefined || stored.every(Boolean)) unstored.delete(key);
      else unstored.set(key, text);
    },
  };
}

export function wouldLoseDrafts(): boolean {
  return unstored.size > 0;
}
