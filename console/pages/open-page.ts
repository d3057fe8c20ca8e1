import type { CallerInfo } from "../../schemas/caller.js";
import { currentAccess, setAccess } from "../api/access.js";
import { get, route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import type { Address } from "../view/address.js";
import { element } from "../view/dom.js";
import { pageHeading } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import { chainPage } from "./chain.js";
import { chainsPage } from "./chains.js";
import { newChainPage } from "./edit.js";
import type { ConsolePage } from "./page.js";
import { runPage } from "./run.js";
import { runsPage } from "./runs.js";

/** The page at this address, or one that says why it cannot be shown. */
export async function openPage(
  { segments, query }: Address,
  signal: AbortSignal,
  retry: () => void,
): Promise<ConsolePage> {
  const [section = "chains", id, tab = "run"] = segments;
  const visit = { query, signal };
  try {
    if (!currentAccess().caller) await identify();
    if (section === "chains") return await (id === undefined ? chainsPage() : chainPage(id, tab, visit));
    if (section === "runs") return await (id === undefined ? runsPage(visit) : runPage(id, visit));
    if (section === "new") return newChainPage();
    return { title: "No such page", view: pageHeading("The console has no such page") };
  } catch (error) {
    const again = element("div", {}, element("button", { click: retry }, "Try again"));
    return { title: "Error", view: [pageHeading("This cannot be shown"), problemView(problemOf(error)), again] };
  }
}

async function identify(): Promise<void> {
  const caller = await get<CallerInfo>(route`/caller`);
  setAccess({ caller, ...currentAccess() });
}
