import type { ChainSummary } from "../../schemas/chain.js";
import type { Difference, Run } from "../../schemas/run.js";
import type { ReplayRequest } from "../../schemas/run-request.js";
import { postOnce } from "../api/post-once.js";
import { route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { checkbox, selectOf } from "../forms/controls.js";
import { actions, createForm } from "../forms/form.js";
import { linkTo } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { goTo } from "../view/go-to.js";
import { panel } from "../view/panel.js";

/** Runs a recorded run again, on any version of its chain, and goes to the new run. */
export function replayPanel({ id, chain }: Run, versions: ChainSummary[], page: AbortSignal): HTMLElement {
  const others = versions
    .filter(({ version }) => version !== chain?.version)
    .map(({ name, version }): [string, string] => [`${name}@${version}`, `Version ${version}`]);
  const version = selectOf([["", "The same version"], ...others]);
  const [offline, effects] = [checkbox("Offline: make no call"), checkbox("Allow new unsafe calls")];

  async function replay() {
    const body: ReplayRequest = {
      chain: version.value || undefined,
      offline: offline.input.checked,
      allow_effects: effects.input.checked,
    };
    // A replay that failed is a run too, and its page says where it differed.
    const replayId = await postOnce<Run>(route`/runs/${id}/replay`, body).then(
      (run) => run.id,
      (error) => problemOf(error).run_id ?? Promise.reject(error),
    );
    goTo(linkTo("runs", replayId), page);
  }

  version.ariaLabel = "Version to replay on";
  const form = createForm(replay, actions("Replay", version, offline.view, effects.view));
  return panel("Replay", element("small", {}, "A call identical to a recorded one gets the recorded reply"), form);
}

/** Where a replay went otherwise than its recording. Any other run has no such list. */
export function differencesView(differences: Difference[] | undefined): Child {
  if (!differences) return undefined;
  if (differences.length === 0)
    return element("p", { class: "notice matched" }, "The replay matched the recorded run.");
  const items = differences.map(({ path, message }) => [
    element("dt", {}, element("code", {}, path)),
    element("dd", {}, message),
  ]);
  const title = element("p", {}, element("b", {}, "The replay differs from the recorded run."));
  return element("div", { class: "notice differences" }, title, element("dl", {}, items));
}
