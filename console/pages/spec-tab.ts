import type { ChainSummary, StoredChain } from "../../schemas/chain.js";
import { get, getAll, route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { toYaml } from "../editor/spec-text.js";
import { noteInAddress } from "../view/address.js";
import { differenceView } from "../view/difference.js";
import { type Child, element, fill } from "../view/dom.js";
import { panel } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import type { Visit } from "./page.js";

/** A version's spec as it is stored, and what differs from another: by default the latest, or else the one before. */
export async function specTab(chain: StoredChain, { query }: Visit): Promise<Child> {
  const versions = await getAll<ChainSummary>(route`/chains/${chain.name}/versions`);
  const spec = panel("Spec", undefined, element("pre", { class: "body spec" }, toYaml(chain.spec)));
  const options = versions
    .filter(({ version }) => version !== chain.version)
    .map(({ version }) =>
      element("option", { value: version, selected: String(version) === query.get("against") }, `Version ${version}`),
    );
  if (options.length === 0) return spec;
  const choice = element("select", {}, options);
  const changes = element("div");

  async function changesAgainst(version: string): Promise<Child> {
    const other = await get<StoredChain>(route`/chains/${`${chain.name}@${version}`}`);
    const [older, newer] = other.version < chain.version ? [other, chain] : [chain, other];
    return [
      element("p", { class: "caption" }, `From version ${older.version} to version ${newer.version}`),
      differenceView(toYaml(older.spec), toYaml(newer.spec)),
    ];
  }

  async function compare() {
    const version = choice.value;
    const view = await changesAgainst(version).catch((error) => problemView(problemOf(error)));
    if (version === choice.value) fill(changes, view);
  }

  choice.addEventListener("change", () => {
    noteInAddress("against", choice.value);
    void compare();
  });
  await compare();
  const chooser = element("label", { class: "actions" }, "Compare with", choice);
  return element("div", { class: "columns even" }, spec, panel("Changes", chooser, changes));
}
