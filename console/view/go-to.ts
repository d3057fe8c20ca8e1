/** Reads the page afresh, after something that changed what it shows. */
export function showAgain(): void {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Goes to a page, which may be this one, unless the person has left the page that asks. */
export function goTo(link: string, from: AbortSignal): void {
  if (from.aborted) return;
  if (link === location.hash) showAgain();
  else location.assign(link);
}
