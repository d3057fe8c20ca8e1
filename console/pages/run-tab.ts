import type { StoredChain } from "../../schemas/chain.js";
import type { Run } from "../../schemas/run.js";
import { FollowedRun } from "../api/followed-run.js";
import { get, route } from "../api/request.js";
import { startRun } from "../api/run-events.js";
import { createDiagram } from "../diagram/diagram.js";
import { actions, createForm } from "../forms/form.js";
import { createRequestFields } from "../forms/request-fields.js";
import { answerPanel, runFacts, tracePanel } from "../run/run-panels.js";
import { linkTo, noteInAddress } from "../view/address.js";
import { type Child, element, fill } from "../view/dom.js";
import { counted } from "../view/format.js";
import { panel } from "../view/panel.js";
import type { Visit } from "./page.js";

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
  const trace = element("div", { class: "outlet" });
  let shown: AbortController | undefined;
  diagram.onPick = (at) => location.assign(`${linkTo("chains", ref, "edit")}?${new URLSearchParams({ at })}`);

  function show(run: Run) {
    if (signal.aborted) return;
    shown?.abort();
    shown = new AbortController();
    const followed = new FollowedRun(run, AbortSignal.any([signal, shown.signal]));
    noteInAddress("run", run.id);
    fill(answer, answerPanel(followed, runFacts(followed)));
    // Another version's steps would light the wrong parts.
    const lit = run.chain?.name === chain.name && run.chain.version === chain.version ? diagram : undefined;
    fill(trace, tracePanel(followed, lit, element("a", { href: linkTo("runs", run.id) }, "Open the run")));
  }

  const form = createForm(
    async () => show(await startRun(route`/chains/${ref}/runs`, fields.read()).catch(fields.blame)),
    fields.views,
    actions("Run", element("small", {}, `At most ${counted(chain.max_model_calls, "model call")}`)),
  );
  const last = query.get("run");
  if (last) show(await get<Run>(route`/runs/${last}`));
  return [
    element("div", { class: "panel" }, diagram.view),
    element("div", { class: "columns" }, panel("Inputs", undefined, form), answer),
    trace,
  ];
}
