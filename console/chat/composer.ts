import type { RunFile } from "../../schemas/file.js";
import type { Kept } from "../api/kept.js";
import { FilePicker } from "../forms/file-picker.js";
import { actions, createForm } from "../forms/form.js";
import { element } from "../view/dom.js";

export interface UserMessage {
  message: string;
  files?: RunFile[];
}

interface ComposerOptions {
  placeholder: string;
  /** Where what has not been sent yet is kept. It changes when the conversation gets its id. */
  unsent(): Kept<{ text: string; files: string }>;
  userOf(): string | undefined;
  send(message: UserMessage): Promise<void>;
}

/** Where a message is written, with the files that are chosen, pasted or dropped. It is emptied once it has been taken. */
export function createComposer({ placeholder, unsent, userOf, send }: ComposerOptions): HTMLElement {
  const text = element("textarea", { rows: 1, "aria-label": "Message", placeholder });
  const picker = new FilePicker(true, userOf);
  const attach = element("button", { type: "button", click: () => picker.input.click() }, "Attach");
  const keepUnsent = () => unsent().write({ text: text.value, files: picker.value });

  async function submit() {
    const [message, files, sentFrom] = [text.value, picker.read(), unsent()];
    if (message.trim() === "" && files.length === 0) return;
    await send({ message, files: files.length > 0 ? files : undefined });
    if (text.value === message) text.value = "";
    picker.value = "";
    sentFrom.write(undefined);
    keepUnsent();
    text.focus();
  }

  function takeFiles(event: Event, transfer: DataTransfer | null) {
    if (!transfer?.files.length) return;
    event.preventDefault();
    void picker.add([...transfer.files]);
  }

  const form = createForm(
    submit,
    picker.view,
    picker.input,
    element("div", { class: "composer" }, text, actions("Send", attach)),
  );
  picker.input.hidden = true;
  text.value = unsent().read()?.text ?? "";
  picker.value = unsent().read()?.files ?? "";
  form.addEventListener("input", keepUnsent);
  // Text that is copied from a document comes with a picture of itself.
  text.addEventListener(
    "paste",
    (event) => event.clipboardData?.getData("text") || takeFiles(event, event.clipboardData),
  );
  text.addEventListener("drop", (event) => takeFiles(event, event.dataTransfer));
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return form;
}
