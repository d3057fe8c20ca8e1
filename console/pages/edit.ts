import type { StoredChain } from "../../schemas/chain.js";
import { get, route } from "../api/request.js";
import { problemOf, ServiceError } from "../api/service-error.js";
import { draftOf } from "../editor/drafts.js";
import { createEditor } from "../editor/editor.js";
import { toYaml } from "../editor/spec-text.js";
import { templates } from "../editor/templates.js";
import { linkTo } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { pageHeading } from "../view/panel.js";
import type { ConsolePage } from "./page.js";

const openChain = ({ name }: StoredChain) => location.assign(linkTo("chains", name));

/** Edits a stored chain's spec, or only its draft where the chain cannot be had. `at` is a pointer to start at. */
export function editTab(name: string, chain: StoredChain | undefined, at?: string): Child {
  const original = chain ? toYaml(chain.spec) : "";
  return createEditor({ original, draft: draftOf(name), at, nameToSave: async () => name, onSaved: openChain }).view;
}

export function newChainPage(): ConsolePage {
  // No chain's name starts with a slash.
  const [draft, draftName] = [draftOf("/new"), draftOf("/new/name")];
  const name: HTMLInputElement = element("input", {
    "aria-label": "Name",
    placeholder: "Name",
    input: () => draftName.write(name.value),
  });
  name.value = draftName.read() ?? "";

  async function nameToSave() {
    const chosen = name.value.trim();
    if (chosen === "") {
      name.focus();
      throw new ServiceError({ code: "missing_name", detail: "Give the chain a name to save it under." });
    }
    const taken = await get<StoredChain>(route`/chains/${chosen}`).catch((error) => {
      if (problemOf(error).code !== "not_found") throw error;
    });
    return !taken || confirm(`"${chosen}" exists. Save this as its next version?`) ? chosen : undefined;
  }

  const editor = createEditor({
    original: Object.values(templates)[0] ?? "",
    draft,
    controls: name,
    nameToSave,
    onSaved(chain) {
      draftName.write(undefined);
      openChain(chain);
    },
  });
  const choices = Object.entries(templates).map(([title, text]) =>
    element("button", { click: () => editor.startFrom(text) }, title),
  );
  const chooser = element(
    "div",
    { class: "filters", role: "group", "aria-label": "Templates" },
    element("small", {}, "Start from"),
    choices,
  );
  return { title: "New chain", view: [pageHeading("New chain"), chooser, editor.view] };
}
