import { currentNamespace } from "../api/access.js";
import { type Area, keep, keyIn, recall } from "../api/storage.js";

export interface Draft {
  text: string;
  /** The chain's latest version when the draft was begun, or 0 if it had none. */
  base: number;
  /** The name that has been typed for a new chain. */
  name?: string;
}

export interface DraftStore {
  read(): Draft | undefined;
  /** Given nothing, it forgets the draft. */
  write(draft: Draft | undefined): void;
}

/** Drafts that the browser would not store. They last as long as the page does. */
const unstored = new Map<string, Draft>();

/**
 * The unsaved text of one subject in this namespace. A tab has its own draft. The browser holds those of all tabs, so
 * that they outlive them, and a tab that has none takes up the latest of those.
 */
export function draftOf(subject: string): DraftStore {
  const key = `draft:${currentNamespace()}:${subject}`;
  const read = () => unstored.get(key) ?? draftsIn("sessionStorage", key)[0] ?? draftsIn("localStorage", key).at(-1);
  let current = read();
  return {
    read: () => current,
    write(draft) {
      const own = draft ? [draft] : [];
      const others = draftsIn("localStorage", key).filter((each) => !isSame(each, current));
      const stored = [store("sessionStorage", key, own), store("localStorage", key, [...others, ...own])];
      if (draft === undefined || stored.every(Boolean)) unstored.delete(key);
      else unstored.set(key, draft);
      current = draft;
    },
  };
}

/** Puts this tab's draft back among the browser's, where another tab has taken it up and changed it. */
export function restoreOwnDraft(event: StorageEvent): void {
  const key = keyIn(event);
  if (!key?.startsWith("draft:")) return;
  const [[own], all] = [draftsIn("sessionStorage", key), draftsIn("localStorage", key)];
  if (own && !all.some((each) => isSame(each, own))) store("localStorage", key, [own, ...all]);
}

export function wouldLoseDrafts(): boolean {
  return unstored.size > 0;
}

const isSame = (a: Draft, b: Draft | undefined) => a.text === b?.text && a.name === b.name;

function draftsIn(area: Area, key: string): Draft[] {
  const text = recall(area, key);
  if (text === undefined) return [];
  // The first release stored the bare text.
  return text.startsWith('[{"') ? JSON.parse(text) : [{ text, base: 0 }];
}

function store(area: Area, key: string, drafts: Draft[]): boolean {
  return keep(area, key, drafts.length > 0 ? JSON.stringify(drafts) : undefined);
}
