import type { NewKey, StoredKey } from "../../schemas/key.js";
import { route } from "../api/request.js";
import type { ConsolePage } from "../pages/page.js";
import { actionButton } from "../view/action-button.js";
import { announce } from "../view/announce.js";
import { deleteButton } from "../view/delete-button.js";
import { type Child, createOutlet, element, fill } from "../view/dom.js";
import { formatCost, formatTime, shortId } from "../view/format.js";
import { progressBar } from "../view/gauges.js";
import { pagedTable } from "../view/paged-table.js";
import { pageHeading, panel } from "../view/panel.js";
import type { Column } from "../view/table.js";
import { askForNewKey } from "./key-dialog.js";

const nameOf = ({ id, name }: StoredKey) => name ?? shortId(id);

export async function keysPage(): Promise<ConsolePage> {
  const [outlet, secret, list] = [createOutlet(), createOutlet(), element("div")];
  const columns: Column<StoredKey>[] = [
    { title: "Key", cell: (key) => element("b", { title: key.id }, nameOf(key)) },
    { title: "Scopes", cell: ({ scopes }) => scopes.join(", ") },
    { title: "Limits", cell: (key) => limitsOf(key).join(" · "), style: "prose" },
    { title: "Spent", cell: spentBy },
    { title: "Made", cell: ({ created_at }) => formatTime(created_at), style: "number minor" },
    {
      title: "Actions",
      cell: (key) =>
        deleteButton(outlet, {
          path: route`/keys/${key.id}`,
          verb: "Revoke",
          what: `the key "${nameOf(key)}"`,
          warning: "It stops working at once, and so do the keys that it made.",
          style: "small",
          done() {
            if (secret.dataset.id === key.id) fill(secret);
            return show();
          },
        }),
      style: "buttons",
    },
  ];

  async function show() {
    const whenEmpty = "No key has been made here. Those of the service's settings are not listed.";
    fill(list, await pagedTable({ path: route`/keys` }, columns, whenEmpty));
  }

  function reveal(key: NewKey) {
    secret.dataset.id = key.id;
    fill(secret, secretPanel(key, outlet));
    // The secret matters more than the list, which a reload mends.
    show().catch(() => undefined);
  }

  await show();
  const create = element("button", { class: "primary", click: () => askForNewKey(reveal) }, "New key");
  return { title: "Keys", view: [pageHeading("Keys", create), outlet, secret, list] };
}

function secretPanel(made: NewKey, outlet: HTMLElement): HTMLElement {
  const field = element("input", { class: "secret", readonly: true, value: made.key, "aria-label": "Secret" });
  async function copy() {
    field.select();
    // Without a secure context there is no clipboard to write to.
    if (isSecureContext) await navigator.clipboard.writeText(made.key);
    announce(isSecureContext ? "Copied" : "Selected: press Ctrl+C to copy it");
  }
  const row = element(
    "div",
    { class: "body" },
    element("div", { class: "composer" }, field, actionButton("Copy", outlet, copy)),
  );
  return panel(
    `The key "${nameOf(made)}"`,
    element("span", { class: "caution", role: "alert" }, "Copy it now: it is shown only this once"),
    row,
  );
}

function limitsOf({ chains, user, vars = {}, requests_per_minute, store, expires_at }: StoredKey): string[] {
  const hasExpired = expires_at !== undefined && Date.parse(expires_at) <= Date.now();
  return [
    chains && `only ${chains.join(", ")}`,
    user && `for ${user}`,
    Object.keys(vars).length > 0 && `sets ${JSON.stringify(vars)}`,
    requests_per_minute !== undefined && `${requests_per_minute.toLocaleString()} requests a minute`,
    store === false && "stores no content",
    expires_at && `${hasExpired ? "expired" : "expires"} ${formatTime(expires_at)}`,
  ].filter((limit) => typeof limit === "string");
}

function spentBy({ max_cost, spent = 0 }: StoredKey): Child {
  if (!max_cost) return undefined;
  const { amount, per } = max_cost;
  return element(
    "div",
    { class: "progress" },
    element("small", {}, `${formatCost(spent)} of ${formatCost(amount)} a ${per}`),
    progressBar("Spent", amount, { [spent < amount ? "good" : "bad"]: spent }),
  );
}
