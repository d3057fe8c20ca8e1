export type Area = "sessionStorage" | "localStorage";

const prefix = "chainyard:";

// A browser may refuse storage, or have none left, and then even reading the property throws.

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(prefix + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a value, or forgets it when given none, and says whether it could. */
export function keep(area: Area, key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) window[area].removeItem(prefix + key);
    else window[area].setItem(prefix + key, value);
    return true;
  } catch {
    return false;
  }
}

/** The key of the value that another tab has changed. */
export function keyIn({ key }: StorageEvent): string | undefined {
  return key?.startsWith(prefix) ? key.slice(prefix.length) : undefined;
}
