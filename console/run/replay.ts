import type { ChainSummary } from "../../schemas/chain.js";
import type { Run } from "../../schemas/run.js";
import type { ReplayRequest } from "../../schemas/run-request.js";
import { route, send } from "../api/request.js";
import { actions, createForm } from "../forms/form.js";
import { linkTo } from "../view/address.js";
import { element } from "../view/dom.js";
import { panel } from "../view/panel.js";

/** Runs a recorded run again, on any version of its chain, and goes to the new run. */
export function replayPanel({ id, chain }: Run, versions: ChainSummary[], page: AbortSignal): HTMLElement {
  const others = versions
    .filter(({ version }) => version !== chain?.version)
    .map(({ name, version }) => element("option", { value: `${name}@${version}` }, `Version ${version}`));
  const version = element("select", {}, element("option", { value: "" }, "The same version"), others);
  const offline = element("input", { type: "checkbox" });
  const effects = element("input", { type: "checkbox" });

  async function replay() {
    const body: ReplayRequest = {
      chain: version.value || undefined,
      offline: offline.checked,
      allow_effects: effects.checked,
    };
    const run = await send<Run>("POST", route`/runs/${id}/replay`, body);
    if (!page.aborted) location.hash = linkTo("runs", run.id);
  }

  version.ariaLabel = "Version to replay on";
  const form = createForm(
    replay,
    actions(
      "Replay",
      version,
      element("label", { class: "check" }, offline, "Offline: make no call"),
      element("label", { class: "check" }, effects, "Allow new unsafe calls"),
    ),
  );
  return panel("Replay", element("small", {}, "A call identical to a recorded one gets the recorded reply"), form);
}
