import type { KnowledgeBase } from "../../schemas/knowledge.js";
import { poll } from "../api/poll.js";
import { get, request, route } from "../api/request.js";
import { labelled, required } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { actionButton, buttonRow } from "../view/action-button.js";
import { announce } from "../view/announce.js";
import { type Child, createOutlet, element, slot } from "../view/dom.js";
import { counted } from "../view/format.js";
import { progressBar } from "../view/gauges.js";
import { showAgain } from "../view/go-to.js";
import { problemView } from "../view/problem.js";

const modelOf = ({ embedding_model = "none" }: { embedding_model?: string }) => embedding_model;

export async function askToRebuild(name: string): Promise<void> {
  const path = route`/knowledge/${name}`;
  const shown = await get<KnowledgeBase>(path);
  const model = element("input", { value: modelOf(shown.rebuild ?? shown), autocomplete: "off" });

  async function rebuild() {
    const wanted = required(model);
    // To name the model that it has, as it may after a lost reply, would pay for every passage again.
    const now = await get<KnowledgeBase>(path);
    const isSame = wanted === modelOf(now.rebuild ?? now);
    await request("POST", `${path}/rebuild`, { embedding_model: isSame ? undefined : wanted });
    announce(`Rebuilding ${name}`);
    showAgain();
  }

  openDialog(
    `Rebuild ${name}`,
    "Start rebuild",
    rebuild,
    element("p", {}, "Its passages are indexed again. Until that is done, searches use the index that it has."),
    labelled("Embedding model", model, "Another model embeds every passage again. With none, search is by keyword."),
  );
}

/** The base's rebuild, if it has one, kept up to date. `onGone` is called once that has succeeded or been cancelled. */
export function followRebuild(first: KnowledgeBase, page: AbortSignal, onGone: () => void): Child {
  if (!first.rebuild) return undefined;
  const path = route`/knowledge/${first.name}`;
  const [progress, outlet] = [element("div", { class: "progress" }), createOutlet()];
  const cancel = actionButton("Cancel rebuild", outlet, () => request("DELETE", `${path}/rebuild`).then(showAgain));
  const show = slot(progress, ({ rebuild, documents }: KnowledgeBase) => {
    if (rebuild?.error)
      return problemView({ ...rebuild.error, detail: `Its rebuild failed. ${rebuild.error.message}` });
    const done = rebuild?.documents ?? documents;
    return [
      progressBar("Rebuild", documents, { good: done }),
      element("small", {}, `Rebuilding: ${done.toLocaleString()} of ${counted(documents, "document")}`),
    ];
  });
  void poll(
    path,
    first,
    page,
    ({ rebuild }) => rebuild,
    (base) => (base.rebuild ? show(base) : onGone()),
  );
  return element("div", { class: "stack" }, progress, buttonRow(cancel), outlet);
}
