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
  history.replaceState(history.state, "", linkTo(...segments) + (query.size > 0 ? `?${query}` : ""));
}

/** A link to a page, with those of these values that are given as its query. */
export function withQuery(link: string, values: Record<string, string | undefined>): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `${link}?${new URLSearchParams(given)}` : link;
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
