import type { StoredChain } from "../../schemas/chain.js";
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
import { editTab } from "./edit.js";
import type { ConsolePage, Visit } from "./page.js";
import { runTab } from "./run-tab.js";
import { runsTable } from "./runs.js";

/** One version of a chain, under the tab that the address names. */
export async function chainPage(ref: string, tab: string, visit: Visit): Promise<ConsolePage> {
  const [name = ref] = ref.split("@");
  const hasDraft = draftOf(name).read() !== undefined;
  let chain: StoredChain;
  try {
    chain = await get<StoredChain>(route`/chains/${ref}`);
  } catch (error) {
    if (!hasDraft) throw error;
    return { title: name, view: [pageHeading(name), problemView(problemOf(error)), editTab(name, undefined)] };
  }

  const here = linkTo("chains", ref, tab);
  const tabs = new Map<string, () => Child | Promise<Child>>([
    ["run", () => runTab(chain, visit)],
    ["chat", () => chatTab(chain, here, visit)],
    ["edit", () => editTab(name, chain, visit.query.get("at") ?? undefined)],
    ["runs", () => runsTable(here, visit.query, { chain: ref })],
    ["versions", () => versionsTable(name, chain.aliases)],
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
