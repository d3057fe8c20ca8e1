import { currentAccess, setAccess } from "../api/access.js";
import { element } from "../view/dom.js";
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

  const submit = (event: Event) => {
    event.preventDefault();
    setAccess({ key: key.value.trim(), namespace: namespace.value.trim() });
    dialog.close("given");
  };
  const close = () => {
    dialog.remove();
    answer(dialog.returnValue === "given");
  };
  const form = element(
    "form",
    { submit },
    element("h2", {}, "Key and namespace"),
    reason !== undefined && element("p", { class: "problem", role: "alert" }, reason),
    element("label", { class: "field" }, "Key", key),
    element("label", { class: "field" }, "Namespace", namespace),
    element("p", { class: "hint" }, "Both are kept for this tab only."),
    actions("Connect", element("button", { type: "button", click: () => dialog.close() }, "Cancel")),
  );
  const dialog: HTMLDialogElement = element("dialog", { "aria-label": "Key and namespace", close }, form);
  document.body.append(dialog);
  dialog.showModal();
}
