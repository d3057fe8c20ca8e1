import type { StoredChain } from "../../schemas/chain.js";
import type { Values } from "../../schemas/json.js";
import { overtakenView, saveSpec } from "../editor/save-spec.js";
import { toYaml } from "../editor/spec-text.js";
import { labelled, required } from "../forms/controls.js";
import { actions, createForm } from "../forms/form.js";
import { actionButton } from "../view/action-button.js";
import { linkTo } from "../view/address.js";
import { announce } from "../view/announce.js";
import { differenceView } from "../view/difference.js";
import { createOutlet, element, fill } from "../view/dom.js";
import { goTo } from "../view/go-to.js";
import { panel } from "../view/panel.js";

/** The proposed spec as a difference from the original, and a way to store it that undoes nobody's change unasked. */
export function proposalPanel(spec: Values, original: StoredChain | undefined, page: AbortSignal): HTMLElement {
  const [was, text] = [original ? toYaml(original.spec) : "", toYaml(spec)];
  if (was === text)
    return panel(
      "Proposed spec",
      undefined,
      element("p", { class: "body hint" }, "It found nothing better than the original."),
    );
  const name = element("input", { autocomplete: "off" });
  const [warning, outlet] = [createOutlet(), createOutlet()];

  async function store(chosen: string, base: number) {
    const saving = await saveSpec(chosen, text, base);
    const stored = saving.outcome === "overtaken" ? saving.latest : saving.chain;
    if (stored && (saving.outcome !== "overtaken" || toYaml(stored.spec) === text)) {
      announce(`${saving.outcome === "stored" ? "Stored" : "It is stored already,"} as version ${stored.version}`);
      return goTo(linkTo("chains", `${chosen}@${stored.version}`, "versions"), page);
    }
    const anyway = actionButton("Store it anyway", outlet, () => store(chosen, stored?.version ?? 0));
    fill(warning, overtakenView(stored, text, base, anyway));
  }

  const form = createForm(
    () => store(original?.name ?? required(name), original?.version ?? 0),
    !original && labelled("Name", name),
    actions("Store as a new version", element("small", {}, "Callers that name no version or alias get it at once")),
    warning,
    outlet,
  );
  const aside = original && element("small", {}, `Against version ${original.version}`);
  return panel("Proposed spec", aside, differenceView(was, text), form);
}
