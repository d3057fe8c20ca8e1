import type { Reference } from "../../schemas/knowledge.js";
import { route, send } from "../api/request.js";
import { labelled, required } from "../forms/controls.js";
import { createFields } from "../forms/fields.js";
import { actions, createForm } from "../forms/form.js";
import { element, fill } from "../view/dom.js";
import { formatScore } from "../view/gauges.js";
import { folded, panel, textBlock } from "../view/panel.js";

const options = {
  top_k: { type: "integer", description: "The most passages to give.", examples: [5] },
  score_threshold: { type: "number", description: "The least score that a passage needs. About 0.3 is a weak match." },
  filter: { type: "object", description: "Over the documents' metadata.", examples: ['{"product": "mugs"}'] },
};

/** Shows the passages that a chain would be given for a question. */
export function searchPanel(base: string): HTMLElement {
  const query = element("input", { autocomplete: "off" });
  const fields = createFields(options, [], "");
  const found = element("div", { class: "outlet stack", "aria-live": "polite" });

  async function search() {
    const body = { query: required(query), ...fields.read() };
    fill(found);
    const { data } = await send<{ data: Reference[] }>("POST", route`/knowledge/${base}/search`, body).catch(
      fields.blame,
    );
    fill(found, data.length > 0 ? data.map(passageOf) : element("p", { class: "hint" }, "No passage matches."));
  }

  const form = createForm(
    search,
    labelled("Question", query),
    folded("Search options", fields.views),
    actions("Search"),
    found,
  );
  return panel("Try a search", undefined, form);
}

function passageOf({ document, page, score, content }: Reference): HTMLElement {
  const source = [element("b", {}, document), page !== undefined && element("span", {}, `page ${page}`)];
  const rating = element("span", { class: "chip plain far" }, `score ${formatScore(score)}`);
  return element("article", { class: "found" }, element("div", { class: "facts" }, source, rating), textBlock(content));
}
