import type { ChainSummary, StoredChain } from "../../schemas/chain.js";
import type { Run } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { FollowedRun } from "../api/followed-run.js";
import { get, getAll, route } from "../api/request.js";
import { createDiagram } from "../diagram/diagram.js";
import { replayPanel } from "../run/replay.js";
import { answerPanel, runFacts, tracePanel } from "../run/run-panels.js";
import { linkTo, withQuery } from "../view/address.js";
import { chainLink, refOf } from "../view/cells.js";
import { type Child, element } from "../view/dom.js";
import { formatTime, shortId } from "../view/format.js";
import { pageHeading } from "../view/panel.js";
import type { ConsolePage, Visit } from "./page.js";

export async function runPage(id: string, { signal }: Visit): Promise<ConsolePage> {
  const run = await get<Run>(route`/runs/${id}`);
  const followed = new FollowedRun(run, signal);
  const ref = refOf(run.chain);
  // A run is worth showing even when its chain has since been deleted.
  const [chain, versions = [], recorded] = await Promise.all([
    ref === undefined ? undefined : get<StoredChain>(route`/chains/${ref}`).catch(() => undefined),
    run.chain && getAll<ChainSummary>(route`/chains/${run.chain.name}/versions`).catch(() => undefined),
    run.replay_of === undefined ? [] : getAll<Step>(route`/runs/${run.replay_of}/steps`).catch(() => []),
  ]);
  const diagram = chain && createDiagram(chain.spec, recorded);
  const replay = replayPanel(run, versions, signal);
  followed.watch(() => replay.toggleAttribute("hidden", followed.isActive));

  const title = [chainLink(run.chain), " "];
  const view = [
    pageHeading([title, element("small", { title: id }, `run ${shortId(id)}`)], runFacts(followed)),
    diagram && element("div", { class: "panel" }, diagram.view),
    answerPanel(followed, element("div", { class: "facts" }, originOf(run))),
    tracePanel(followed, diagram),
    replay,
  ];
  return { title: `Run ${shortId(id)}`, view };
}

function originOf({ chain, conversation_id, replay_of, batch_id, user, created_at }: Run): Child {
  const chat =
    chain && conversation_id && withQuery(linkTo("chains", chain.name, "chat"), { conversation: conversation_id });
  return [
    replay_of && element("a", { href: linkTo("runs", replay_of) }, `Replay of ${shortId(replay_of)}`),
    batch_id && element("a", { href: linkTo("batches", batch_id) }, `Batch ${shortId(batch_id)}`),
    chat && element("a", { href: chat }, "Conversation"),
    user && element("span", {}, `for ${user}`),
    element("span", {}, formatTime(created_at)),
  ];
}
