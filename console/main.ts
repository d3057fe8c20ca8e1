import { currentAccess, onUnauthorized } from "./api/access.js";
import { wouldLoseDrafts } from "./editor/drafts.js";
import { askForAccess } from "./forms/access-dialog.js";
import { openPage } from "./pages/open-page.js";
import { currentAddress } from "./view/address.js";
import { element, fill } from "./view/dom.js";

const main = element("main");
const accessButton = element("button", { class: "small far", click: changeAccess });
let visit: AbortController | undefined;
let shownNamespace: string | undefined;

async function showPage(): Promise<void> {
  const isFirst = visit === undefined;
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
  const section = address.segments[0] === "runs" ? "#/runs" : "#/chains";
  for (const link of document.querySelectorAll<HTMLAnchorElement>("body > header nav a")) {
    link.ariaCurrent = link.hash === section ? "true" : null;
  }
  if (!isFirst) (main.querySelector<HTMLElement>(".tabs [aria-current]") ?? main.querySelector("h1"))?.focus();
}

function showAccess(): void {
  const { key, namespace } = currentAccess();
  shownNamespace = namespace;
  accessButton.textContent = [key && "Key set", namespace].filter(Boolean).join(" · ") || "Set a key";
}

async function changeAccess(): Promise<void> {
  if (await askForAccess()) await showPage();
}

// A refused request is sent again with the new key, but never into another namespace than it was meant for.
onUnauthorized(async (reason) => {
  const meantFor = currentAccess().namespace;
  if (!(await askForAccess(reason))) return false;
  const { namespace } = currentAccess();
  if (namespace === shownNamespace) showAccess();
  else void showPage();
  return namespace === meantFor;
});

addEventListener("hashchange", showPage);
addEventListener("beforeunload", (event) => {
  if (wouldLoseDrafts()) event.preventDefault();
});
document.querySelector("body > header")?.append(accessButton);
document.body.append(main);
void showPage();
