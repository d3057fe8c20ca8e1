import type { StoredChain } from "../../schemas/chain.js";
import { ServiceError } from "../api/service-error.js";
import { type DraftStore, draftOf } from "../editor/drafts.js";
import { createEditor } from "../editor/editor.js";
import { toYaml } from "../editor/spec-text.js";
import { templates } from "../editor/templates.js";
import { linkTo } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { pageHeading } from "../view/panel.js";
import type { ConsolePage } from "./page.js";

const openChain = ({ name }: StoredChain) => location.assign(linkTo("chains", name));

/** An old version has a draft of its own, so that it never opens as the latest one's. */
export function draftsFor({ name, version }: StoredChain, latest: StoredChain): DraftStore {
  return draftOf(version === latest.version ? name : `${name}@${version}`);
}

/** Edits a version's spec. `at` is a pointer to start at. */
export function editTab(chain: StoredChain, latest: StoredChain, at: string | undefined): Child {
  const editor = createEditor({
    original: toYaml(chain.spec),
    drafts: draftsFor(chain, latest),
    latest,
    at,
    nameToSave: () => chain.name,
    onSaved: openChain,
  });
  const remark = `This is version ${chain.version}, and the latest is ${latest.version}. Saving makes this spec the latest.`;
  return [chain.version !== latest.version && element("p", { class: "notice" }, remark), editor.view];
}

/** Edits the draft of a chain that cannot be had. */
export function draftEditor(name: string, drafts: DraftStore): Child {
  return createEditor({ original: "", drafts, nameToSave: () => name, onSaved: openChain }).view;
}

export function newChainPage(): ConsolePage {
  const nameField = element("input", { "aria-label": "Name", placeholder: "Name" });

  // The service cannot be left to say this, since a name such as ".." would not reach it.
  function nameToSave() {
    const name = nameField.value.trim();
    if (/^[A-Za-z0-9][\w.-]{0,127}$/.test(name)) return name;
    nameField.focus();
    const detail =
      "Give the chain a name of up to 128 letters (a to z), digits, dots, dashes or underscores, " +
      "which starts with a letter or a digit.";
    throw new ServiceError({ code: "invalid_name", detail });
  }

  const editor = createEditor({
    original: Object.values(templates)[0] ?? "",
    // No chain's name starts with a slash.
    drafts: draftOf("/new"),
    nameField,
    nameToSave,
    onSaved: openChain,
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
