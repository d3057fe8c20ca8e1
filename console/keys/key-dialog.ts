import type { NewKey } from "../../schemas/key.js";
import type { Scope } from "../../schemas/settings.js";
import { route, send } from "../api/request.js";
import { checkboxes, labelled, namesIn, numberOf, selectOf } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { createFields } from "../forms/fields.js";
import { element } from "../view/dom.js";
import { folded } from "../view/panel.js";

const scopes: Scope[] = ["run", "read", "write", "approve", "keys"];
const dayMs = 24 * 60 * 60 * 1000;

const options = {
  user: { type: "string", description: "Is set on its runs. It sees only this user's data." },
  vars: { type: "object", description: "Are set on its runs." },
  requests_per_minute: { type: "integer" },
  store: { type: "boolean", description: "With false, its runs' content is dropped once it has been delivered." },
};

export function askForNewKey(onMade: (key: NewKey) => void): void {
  const name = element("input", { autocomplete: "off" });
  const granted = checkboxes("Scopes", scopes, ["run"]);
  const chains = element("input", { placeholder: "All", autocomplete: "off" });
  const amount = element("input", { inputmode: "decimal", placeholder: "No limit" });
  const per = selectOf([
    ["month", "Month"],
    ["day", "Day"],
  ]);
  const days = element("input", { inputmode: "numeric", placeholder: "For ever" });
  const fields = createFields(options, [], "");

  async function make() {
    const [only, most, lifetime] = [namesIn(chains), numberOf(amount), numberOf(days)];
    const body = {
      name: name.value.trim() || undefined,
      scopes: granted.read(),
      chains: only.length > 0 ? only : undefined,
      max_cost: most === undefined ? undefined : { amount: most, per: per.value },
      expires_at: lifetime === undefined ? undefined : new Date(Date.now() + lifetime * dayMs).toISOString(),
      ...fields.read(),
    };
    onMade(await send<NewKey>("POST", route`/keys`, body).catch(fields.blame));
  }

  openDialog(
    "New key",
    "Make key",
    make,
    labelled("Name", name),
    granted.view,
    labelled("Chains", chains, "The only ones that it may run, with commas between them."),
    element("div", { class: "pair" }, labelled("Most cost", amount), labelled("Per", per)),
    labelled("Days that it lasts", days),
    folded("More options", fields.views),
  );
}
