import { type Kept, kept, randomId } from "../api/kept.js";

/** A value that belongs to this entry of the tab's history, so that Back and a reload find it, and a new visit does not. */
export function keptForBack<Value>(name: string): Kept<Value> {
  if (typeof history.state !== "string") history.replaceState(randomId(), "");
  return kept(`${history.state}:${name}`);
}

/** How far the page is scrolled, and the link that was followed from it. */
export function placeOnPage(page: HTMLElement) {
  const place = keptForBack<{ top: number; link: string | null | undefined }>("place");
  let link: string | null | undefined;
  return {
    /** Notes each link that is followed, since a click does not focus one in every browser. */
    notice({ target }: Event) {
      link = target instanceof Element ? target.closest("a")?.getAttribute("href") : undefined;
    },
    save: () => place.write({ top: scrollY, link }),
    /** Gives the link, if it is still there. */
    restore(): HTMLElement | undefined {
      const { top = 0, link: followed } = place.read() ?? {};
      scrollTo(0, top);
      return [...page.querySelectorAll("a")].find((each) => each.getAttribute("href") === followed);
    },
  };
}
