import type { Values } from "../../schemas/json.js";
import type { KnowledgeDocument } from "../../schemas/knowledge.js";
import { find, route, send } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { labelled, required } from "../forms/controls.js";
import { createFields } from "../forms/fields.js";
import { actions, createForm } from "../forms/form.js";
import { type Child, element, fill } from "../view/dom.js";
import { counted } from "../view/format.js";
import { folded, panel } from "../view/panel.js";
import { valuesOf } from "../view/values.js";

const options = {
  metadata: { type: "object", description: "What a search can filter by.", examples: ['{"product": "mugs"}'] },
};

/** Stores files one after another, each under its own name. One that fails does not stop the rest. */
export function uploadPanel(base: string, onStored: () => Promise<unknown>): HTMLElement {
  const files = element("input", { type: "file", multiple: true });
  const fields = createFields(options, [], "");
  const report = element("ul", { class: "outlet uploads", "aria-live": "polite" });

  async function upload() {
    required(files);
    const { metadata } = fields.read();
    const queue = [...(files.files ?? [])].map((file) => ({
      file,
      state: element("div", { class: "hint" }, "Waiting"),
    }));
    fill(
      report,
      queue.map(({ file, state }) => element("li", {}, element("b", {}, file.name), state)),
    );
    for (const { file, state } of queue) {
      fill(state, "Reading…");
      const outcome = store(base, file, metadata === undefined ? undefined : valuesOf(metadata));
      fill(state, await outcome.catch((error) => element("p", { class: "fault" }, problemOf(error).detail)));
    }
    if (!report.querySelector(".fault")) files.value = "";
    await onStored();
  }

  const hint =
    "PDF, Word, Excel, PowerPoint, HTML, Markdown, CSV, e-mail or text. A file replaces one of the same name.";
  const form = createForm(
    upload,
    labelled("Files", files, hint),
    folded("More options", fields.views),
    actions("Upload"),
    report,
  );
  return panel("Add documents", undefined, form);
}

/** Passages cost money to embed, so a file that is there already, as after a lost reply, is not sent again. */
async function store(base: string, file: File, given: Values | undefined): Promise<Child> {
  const path = route`/knowledge/${base}/documents/${file.name}`;
  const earlier = await find<KnowledgeDocument>(path);
  // A search may rely on the metadata to keep a document from some users, so a new version keeps it.
  const metadata = JSON.stringify(given ?? earlier?.metadata);
  if (earlier && metadata === JSON.stringify(earlier.metadata) && earlier.sha256 === (await digestOf(file)))
    return "Unchanged";
  const query = metadata ? `?${new URLSearchParams({ metadata })}` : "";
  const { chunks, warnings } = await send<KnowledgeDocument>("PUT", path + query, file);
  return [
    `${earlier ? "Replaced" : "Stored"}, as ${counted(chunks, "passage")}`,
    warnings?.map((warning) => element("p", { class: "caution" }, warning)),
  ];
}

/** A page that is served over plain HTTP from another machine has no `crypto.subtle`. */
async function digestOf(file: File): Promise<string | undefined> {
  if (!isSecureContext) return undefined;
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
