import { getAll } from "../api/request.js";
import { ServiceError } from "../api/service-error.js";
import { type Child, element, uniqueId } from "../view/dom.js";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export function labelled(label: string, control: Control, hint?: string): HTMLElement {
  const note = hint === undefined ? undefined : element("p", { class: "hint", id: uniqueId() }, hint);
  control.id = uniqueId();
  if (note) control.setAttribute("aria-describedby", note.id);
  const title = element("label", { class: "label", for: control.id }, label);
  return element("div", { class: "field" }, title, control, note);
}

export function checkbox(label: string, checked = false) {
  const input = element("input", { type: "checkbox", checked });
  return { input, view: element("label", { class: "check" }, input, label) };
}

export function checkboxes(legend: string, names: string[], ticked: string[]) {
  const boxes = names.map((name) => ({ name, ...checkbox(name, ticked.includes(name)) }));
  const row = element("div", { class: "actions" }, ...boxes.map(({ view }) => view));
  return {
    view: element("fieldset", {}, element("legend", {}, legend), row),
    read: () => boxes.filter(({ input }) => input.checked).map(({ name }) => name),
  };
}

/** A list of `[value, title]`. */
export function selectOf(options: [string, string][], chosen?: string): HTMLSelectElement {
  const listed = options.map(([value, title]) => element("option", { value, selected: value === chosen }, title));
  return element("select", {}, listed);
}

/** A text field that suggests the names in a list of the API, and takes any other too. */
export function nameField(label: string, listPath: string, value = "", hint?: string) {
  const suggestions = element("datalist", { id: uniqueId() });
  const input = element("input", { value, list: suggestions.id, autocomplete: "off", spellcheck: "false" });
  getAll<{ name: string }>(listPath).then(
    (items) => suggestions.append(...items.map(({ name }) => element("option", { value: name }))),
    // The field works without them.
    () => undefined,
  );
  const view: Child = [labelled(label, input, hint), suggestions];
  return { input, view };
}

/** What is typed in a control that must not be left empty. */
export function required(control: Control): string {
  return control.value.trim() || refuse(control, "is empty");
}

/** The number in a control, or nothing if it is empty. */
export function numberOf(control: Control): number | undefined {
  if (control.value.trim() === "") return undefined;
  return Number.isFinite(Number(control.value))
    ? Number(control.value)
    : refuse(control, "must be a number, such as 0.5");
}

/** The names in a control, which commas or spaces set apart. */
export function namesIn(control: Control): string[] {
  return control.value.split(/[\s,]+/).filter(Boolean);
}

function refuse(control: Control, why: string): never {
  control.focus();
  const detail = `Nothing was sent, since "${control.labels?.[0]?.textContent}" ${why}.`;
  throw new ServiceError({ code: "invalid_input", detail });
}
