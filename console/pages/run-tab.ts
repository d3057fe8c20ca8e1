import type { StoredChain } from "../../schemas/chain.js";
import type { Run } from "../../schemas/run.js";
import type { AskedRun } from "../../schemas/run-request.js";
import { FollowedRun } from "../api/followed-run.js";
import { find, route } from "../api/request.js";
import { startRun } from "../api/run-events.js";
import { createDiagram } from "../diagram/diagram.js";
import { actions, createForm } from "../forms/form.js";
import { createRequestFields } from "../forms/request-fields.js";
import { answerPanel, runFacts, tracePanel } from "../run/run-panels.js";
import { linkTo, noteInAddress } from "../view/address.js";
import { announce } from "../view/announce.js";
import { type Child, createOutlet, element, fill } from "../view/dom.js";
import { counted } from "../view/format.js";
import { panel } from "../view/panel.js";
import type { Visit } from "./page.js";

/** A second press so soon after the first is a slip, even where the run is over by then. */
const slipMs = 600;

/** The chain's diagram, a form made from its input schema, and the run that the form last started. */
export async function runTab(chain: StoredChain, { query, signal }: Visit): Promise<Child> {
  const ref = `${chain.name}@${chain.version}`;
  const diagram = createDiagram(chain.spec);
  const fields = createRequestFields(chain);
  const answer = element(
    "div",
    { class: "outlet" },
    element("div", { class: "panel empty" }, "The answer appears here as it is written."),
  );
  const trace = createOutlet();
  let shown: AbortController | undefined;
  let followed: FollowedRun | undefined;
  let last: { asked: string; at: number } | undefined;
  diagram.onPick = (at) => location.assign(`${linkTo("chains", ref, "edit")}?${new URLSearchParams({ at })}`);

  function show(run: Run) {
    if (signal.aborted) return;
    shown?.abort();
    shown = new AbortController();
    followed = new FollowedRun(run, AbortSignal.any([signal, shown.signal]));
    noteInAddress("run", run.id);
    fill(answer, answerPanel(followed, runFacts(followed)));
    // Another version's steps would light the wrong parts.
    const lit = run.chain?.name === chain.name && run.chain.version === chain.version ? diagram : undefined;
    fill(trace, tracePanel(followed, lit, element("a", { href: linkTo("runs", run.id) }, "Open the run")));
  }

  async function submit() {
    const body = fields.read();
    const asked = JSON.stringify(body);
    if (asked === last?.asked && followed?.isActive) return announce("This run is still going");
    if (asked === last?.asked && Date.now() - last.at < slipMs) return;
    show(await startRun(route`/chains/${ref}/runs`, body).catch(fields.blame));
    last = { asked, at: Date.now() };
  }

  async function showEarlier(id: string) {
    const [run, asked] = await Promise.all([find<Run>(route`/runs/${id}`), find<AskedRun>(route`/runs/${id}/request`)]);
    if (!run) return;
    fields.suggest({ ...asked, user: run.user });
    show(run);
    last = { asked: JSON.stringify(fields.readValid()), at: 0 };
  }

  const form = createForm(
    submit,
    fields.views,
    actions("Run", element("small", {}, `At most ${counted(chain.max_model_calls, "model call")}`)),
  );
  fields.keepAs(`run:${chain.name}`);
  const earlier = query.get("run");
  if (earlier) await showEarlier(earlier);
  return [
    element("div", { class: "panel" }, diagram.view),
    element("div", { class: "columns" }, panel("Inputs", undefined, form), answer),
    trace,
  ];
}
