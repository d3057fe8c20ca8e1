type Area = "sessionStorage" | "localStorage";

// A browser may refuse storage, or have none left, and then even reading the property throws.

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(`chainyard:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a value, or forgets it when given none, and says whether it could. */
export function keep(area: Area, key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) window[area].removeItem(`chainyard:${key}`);
    else window[area].setItem(`chainyard:${key}`, value);
    return true;
  } catch {
    return false;
  }
}
