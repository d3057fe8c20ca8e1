import type { StoredChain } from "../../schemas/chain.js";
import { aliasesTab } from "../aliases/aliases-tab.js";
import { get, route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { draftOf } from "../editor/drafts.js";
import { linkTo } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { kindIcon } from "../view/icons.js";
import { pageHeading } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import { versionsTable } from "./chains.js";
import { chatTab } from "./chat-tab.js";
import { conversationsTab } from "./conversations-tab.js";
import { draftEditor, draftsFor, editTab } from "./edit.js";
import type { ConsolePage, Visit } from "./page.js";
import { runTab } from "./run-tab.js";
import { runsTable } from "./runs.js";
import { specTab } from "./spec-tab.js";

/** One version of a chain, under the tab that the address names. */
export async function chainPage(ref: string, tab: string, visit: Visit): Promise<ConsolePage> {
  const [name = ref] = ref.split("@");
  let chain: StoredChain;
  let latest: StoredChain;
  try {
    chain = await get<StoredChain>(route`/chains/${ref}`);
    latest = ref === name ? chain : await get<StoredChain>(route`/chains/${name}`);
  } catch (error) {
    const drafts = [draftOf(ref), draftOf(name)].find((each) => each.read());
    if (!drafts) throw error;
    return { title: name, view: [pageHeading(name), problemView(problemOf(error)), draftEditor(name, drafts)] };
  }

  const hasDraft = draftsFor(chain, latest).read() !== undefined;
  const here = linkTo("chains", ref, tab);
  const tabs = new Map<string, () => Child | Promise<Child>>([
    ["run", () => runTab(chain, visit)],
    ["chat", () => chatTab(chain, ref, visit)],
    ["conversations", () => conversationsTab(name, linkTo("chains", ref, "chat"))],
    ["spec", () => specTab(chain, visit)],
    ["edit", () => editTab(chain, latest, visit.query.get("at") ?? undefined)],
    ["runs", () => runsTable(here, visit.query, { chain: ref })],
    ["versions", () => versionsTable(name, chain.aliases)],
    ["aliases", () => aliasesTab(chain)],
  ]);
  const links = [...tabs.keys()].map((each) =>
    element(
      "a",
      { href: linkTo("chains", ref, each), "aria-current": each === tab && "page" },
      each,
      each === "edit" && tab !== "edit" && hasDraft && element("small", {}, " (draft)"),
    ),
  );
  const showTab = tabs.get(tab) ?? (() => element("div", { class: "panel empty" }, "A chain has no such tab."));
  const view = [
    pageHeading(
      [kindIcon(chain.type), name, " ", element("small", {}, `version ${chain.version}`)],
      element("p", {}, chain.description),
    ),
    element("nav", { class: "tabs", "aria-label": "This chain" }, links),
    await Promise.resolve(showTab()).catch((error) => problemView(problemOf(error))),
  ];
  return { title: name, view };
}
