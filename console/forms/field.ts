import type { JsonSchema } from "../../schemas/json.js";
import { parseExactly } from "../api/json.js";
import type { Kept } from "../api/kept.js";
import { element, uniqueId } from "../view/dom.js";
import { listOf, readable, stringOf, valuesOf } from "../view/values.js";
import { FilePicker } from "./file-picker.js";

export interface Field {
  view: HTMLElement;
  /** Its value, or nothing if it was left empty. It throws where the text is not of its type. */
  read(): unknown;
  /** Shows this value, unless something has been typed that is being kept. */
  suggest(value: unknown): void;
  /** Keeps what is typed from now on, and shows what has been kept. */
  keepIn(kept: Kept<Typed>): void;
  /** Shows what is wrong with it, or clears that when given nothing. */
  blame(message?: string): void;
  focus(): void;
}

export interface Typed {
  text: string;
  isJson?: boolean;
}

interface Control {
  input: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
  read(): unknown;
  asJson?: HTMLInputElement;
  /** Holds the value in place of `input`. */
  picker?: FilePicker;
}

/** A labelled control for one value of this schema, filled with its default. */
export function createField(name: string, schema: JsonSchema, isRequired: boolean): Field {
  const { input, read, asJson, picker } = controlFor(name, schema);
  const holder = picker ?? input;
  const beside = asJson && element("label", { class: "check" }, asJson, "JSON");
  const [id, notes] = [uniqueId(), uniqueId()];
  const description = stringOf(schema.description);
  const fault = element("p", { class: "fault" });
  input.id = id;
  input.ariaRequired = String(isRequired);
  input.setAttribute("aria-describedby", notes);
  const traits = [picker ? "file" : [schema.type ?? []].flat().join(" or "), !isRequired && "optional"]
    .filter(Boolean)
    .join(", ");
  const view = element(
    "div",
    { class: "field", "data-name": name },
    element("div", { class: "label" }, element("label", { for: id }, name), element("small", {}, traits), beside),
    input,
    picker?.view,
    element("div", { id: notes }, description !== undefined && element("p", { class: "hint" }, description), fault),
  );
  let kept: Kept<Typed> | undefined;

  function show({ text, isJson = false }: Typed) {
    holder.value = text;
    if (asJson) asJson.checked = isJson;
  }

  view.addEventListener("input", () => kept?.write({ text: holder.value, isJson: asJson?.checked }));
  return {
    view,
    suggest(value) {
      if (kept?.read()) return;
      const isText = typeof value === "string" && !(input instanceof HTMLSelectElement);
      show({ text: isText ? value : JSON.stringify(value), isJson: !isText });
    },
    keepIn(store) {
      kept = store;
      const typed = kept.read();
      if (typed) show(typed);
    },
    // To clear prefilled text is to ask for none, where leaving the field out would bring the text back.
    read: () =>
      picker || input.value !== "" || (stringOf(schema.default) && input.type === "textarea") ? read() : undefined,
    blame(message) {
      fault.textContent = message ?? "";
      input.ariaInvalid = String(message !== undefined);
    },
    focus() {
      view.closest("details")?.toggleAttribute("open", true);
      input.focus();
    },
  };
}

function controlFor(name: string, schema: JsonSchema): Control {
  if (schema["x-file"] || valuesOf(schema.items)["x-file"]) return filesFor([schema.type].flat().includes("array"));
  const options = schema.type === "boolean" ? [true, false] : listOf(schema.enum);
  if (options.length > 0) return choiceAmong(options, schema.default);
  const isNumber = schema.type === "number" || schema.type === "integer";
  const input = isNumber ? element("input", { inputmode: "decimal" }) : element("textarea", { rows: 1 });
  if (schema.default !== undefined) input.value = readable(schema.default);
  const example = typeof schema.default === "string" ? undefined : (schema.default ?? listOf(schema.examples)[0]);
  if (example !== undefined) input.placeholder = readable(example);

  if (schema.type === "string") return { input, read: () => input.value };
  if (isNumber) return { input, read: () => numberIn(input.value) };
  if (schema.type === "object" || schema.type === "array") {
    input.classList.add("code");
    input.placeholder ||= schema.type === "array" ? '["…"]' : '{"name": "…"}';
    return { input, read: () => jsonIn(input.value) };
  }
  // Any value will do, so whether `42` is text or a number is the person's to say.
  const checked = schema.default !== undefined && typeof schema.default !== "string";
  const asJson = element("input", { type: "checkbox", checked, "aria-label": `Read ${name} as JSON` });
  return { input, asJson, read: () => (asJson.checked ? jsonIn(input.value) : input.value) };
}

function filesFor(takesMany: boolean): Control {
  const picker = new FilePicker(takesMany);
  return {
    input: picker.input,
    picker,
    read: () => (takesMany && picker.read().length > 0 ? picker.read() : picker.read()[0]),
  };
}

function choiceAmong(options: unknown[], preset: unknown): Control {
  const listed = options.map((option) => {
    const value = JSON.stringify(option);
    return element("option", { value, selected: value === JSON.stringify(preset) }, readable(option));
  });
  const hasPreset = listed.some(({ defaultSelected }) => defaultSelected);
  const input = element("select", {}, !hasPreset && element("option", { value: "" }, "—"), listed);
  return { input, read: () => parseExactly(input.value) };
}

function numberIn(text: string): unknown {
  if (text.trim() === "" || !Number.isFinite(Number(text)))
    throw new Error("This must be a number, such as 12 or 0.5.");
  return /^[+-]?\d+$/.test(text.trim()) ? parseExactly(String(BigInt(text))) : Number(text);
}

function jsonIn(text: string): unknown {
  try {
    return parseExactly(text);
  } catch (error) {
    throw new Error(`This must be JSON. ${error instanceof Error ? error.message : ""}`);
  }
}
