/** What the hash says: `#/chains/support@2/chat?conversation=ID`. */
export interface Address {
  segments: string[];
  query: URLSearchParams;
}

export function currentAddress(): Address {
  const [path = "", query] = location.hash.slice(1).split("?");
  return { segments: path.split("/").filter(Boolean).map(decodeSegment), query: new URLSearchParams(query) };
}

export function linkTo(...segments: string[]): string {
  return `#/${segments.map((segment) => encodeURIComponent(segment).replaceAll("%40", "@")).join("/")}`;
}

/** Keeps a page's own state in its address, without leaving the page. */
export function noteInAddress(name: string, value: string | undefined): void {
  const { segments, query } = currentAddress();
  if (value) query.set(name, value);
  else query.delete(name);
  history.replaceState(null, "", linkTo(...segments) + (query.size > 0 ? `?${query}` : ""));
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
