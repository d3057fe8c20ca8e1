import { currentAccess, currentNamespace, onUnauthorized } from "./api/access.js";
import { restoreOwnDraft, wouldLoseDrafts } from "./editor/drafts.js";
import { askForAccess } from "./forms/access-dialog.js";
import { openPage } from "./pages/open-page.js";
import { currentAddress } from "./view/address.js";
import { element, fill } from "./view/dom.js";
import { placeOnPage } from "./view/place.js";

const main = element("main");
const accessButton = element("button", { class: "small far access", click: changeAccess });
let visit: AbortController | undefined;
let place: ReturnType<typeof placeOnPage> | undefined;

async function showPage(): Promise<void> {
  const isFirst = visit === undefined;
  const carried = place?.save();
  place = undefined;
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  const address = currentAddress();
  showAccess();
  // Nothing can be typed into a page that is about to be replaced.
  main.inert = true;
  const { title, view } = await openPage(address, signal, showPage);
  if (signal.aborted) return;
  main.inert = false;
  document.title = `${title} · Chainyard`;
  fill(main, view);
  showAccess();
  markSection(address.segments[0]);
  place = placeOnPage(main);
  const start =
    place.restore(carried) ?? main.querySelector<HTMLElement>(".tabs [aria-current]") ?? main.querySelector("h1");
  if (!isFirst) start?.focus({ preventScroll: true });
}

/** A page with no link of its own in the header belongs to the first. */
function markSection(section: string | undefined): void {
  const links = [...document.querySelectorAll<HTMLAnchorElement>("body > header nav a")];
  const current = links.find(({ hash }) => hash === `#/${section}`) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "true" : null;
}

function showAccess(): void {
  const { key, caller } = currentAccess();
  const keyNote = key ? (caller?.key_name ?? "Key set") : "Set a key";
  fill(accessButton, caller && [element("b", { title: "Namespace" }, caller.namespace), " · "], keyNote);
}

async function changeAccess(): Promise<void> {
  if (await askForAccess()) await showPage();
}

onUnauthorized(async (reason) => {
  const shown = currentNamespace();
  const wasGiven = await askForAccess(reason);
  if (shown === undefined || shown === currentNamespace()) showAccess();
  else void showPage();
  return wasGiven;
});

// The browser would scroll before the page has been filled.
history.scrollRestoration = "manual";
main.addEventListener("click", (event) => place?.notice(event));
addEventListener("hashchange", showPage);
addEventListener("pagehide", () => place?.save());
addEventListener("storage", restoreOwnDraft);
addEventListener("beforeunload", (event) => {
  if (wouldLoseDrafts()) event.preventDefault();
});
document.querySelector("body > header")?.append(accessButton);
document.body.append(main);
void showPage();
