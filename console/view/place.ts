import { type Kept, kept, randomId } from "../api/kept.js";

/** A value that belongs to this entry of the tab's history, so that Back and a reload find it, and a new visit does not. */
export function keptForBack<Value>(name: string): Kept<Value> {
  if (typeof history.state !== "string") history.replaceState(randomId(), "");
  return kept(`${history.state}:${name}`);
}

const filters = "nav.filters a";

interface Place {
  top: number;
  link?: string | null;
  /** The text of the filter that was picked, whose address changes with the others that are in force. */
  filter?: string | null;
}

/** How far the page is scrolled, and the link that was followed from it. */
export function placeOnPage(page: HTMLElement) {
  const place = keptForBack<Place>("place");
  let followed: HTMLAnchorElement | null = null;
  return {
    /** Notes each link that is followed, since a click does not focus one in every browser. */
    notice({ target }: Event) {
      followed = target instanceof Element ? target.closest("a") : null;
    },
    /** Gives the place to keep on the next page, if that is this one under another filter. */
    save(): Place | undefined {
      place.write({ top: scrollY, link: followed?.getAttribute("href") });
      return followed?.matches(filters) ? { top: scrollY, filter: followed.textContent } : undefined;
    },
    /** Gives the link, if it is still there. */
    restore(carried: Place | undefined): HTMLElement | undefined {
      const { top = 0, link, filter } = place.read() ?? carried ?? {};
      scrollTo(0, top);
      return [...page.querySelectorAll("a")].find(
        (each) => each.getAttribute("href") === link || (each.matches(filters) && each.textContent === filter),
      );
    },
  };
}
