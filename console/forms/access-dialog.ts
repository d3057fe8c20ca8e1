import type { CallerInfo } from "../../schemas/caller.js";
import { currentAccess, setAccess } from "../api/access.js";
import { route, send } from "../api/request.js";
import { element } from "../view/dom.js";
import { attempt } from "../view/problem.js";
import { actions } from "./form.js";

let asking: Promise<boolean> | undefined;

/** Asks for a key and a namespace, and says whether they were given. All who ask meanwhile share the one dialog. */
export function askForAccess(reason?: string): Promise<boolean> {
  asking ??= new Promise<boolean>((answer) => showDialog(reason, answer)).finally(() => {
    asking = undefined;
  });
  return asking;
}

function showDialog(reason: string | undefined, answer: (wasGiven: boolean) => void): void {
  // Both are sent as headers, which hold nothing else.
  const asHeader = { pattern: "\\s*[!-~]*\\s*", title: "ASCII characters with no space", autocomplete: "off" };
  const key = element("input", { ...asHeader, type: "password" });
  const namespace = element("input", { ...asHeader, placeholder: "The key's own, or default" });
  key.value = currentAccess().key;
  namespace.value = currentAccess().namespace;

  const refusal = reason !== undefined && element("p", { class: "problem", role: "alert" }, reason);
  const outlet = element("div", { class: "outlet" }, refusal);

  async function connect() {
    const access = { key: key.value.trim(), namespace: namespace.value.trim() };
    const caller = await send<CallerInfo>("GET", route`/caller`, undefined, { access });
    if (!dialog.open) return;
    setAccess({ ...access, caller });
    dialog.close("given");
  }

  const submit = (event: Event) => {
    event.preventDefault();
    void attempt(outlet, connect);
  };
  const close = () => {
    dialog.remove();
    answer(dialog.returnValue === "given");
  };
  const form = element(
    "form",
    { submit },
    element("h2", {}, "Key and namespace"),
    outlet,
    element("label", { class: "field" }, "Key", key),
    element("label", { class: "field" }, "Namespace", namespace),
    element("p", { class: "hint" }, "Both are kept for this tab only."),
    actions("Connect", element("button", { type: "button", click: () => dialog.close() }, "Cancel")),
  );
  const dialog: HTMLDialogElement = element("dialog", { "aria-label": "Key and namespace", close }, form);
  document.body.append(dialog);
  dialog.showModal();
}
