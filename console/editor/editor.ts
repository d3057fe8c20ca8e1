import type { StoredChain } from "../../schemas/chain.js";
import { problemOf } from "../api/service-error.js";
import { createDiagram } from "../diagram/diagram.js";
import { actions, createForm } from "../forms/form.js";
import { announce } from "../view/announce.js";
import { type Child, createOutlet, element, fill } from "../view/dom.js";
import { panel } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import { checkText, type Finding } from "./check-text.js";
import { createCodeArea } from "./code-area.js";
import type { DraftStore } from "./drafts.js";
import { overtakenView, saveSpec } from "./save-spec.js";
import { lineFinder, sketchOf } from "./spec-text.js";
import { verdictBadge, verdictView } from "./verdict.js";

const checkAfterMs = 300;

export interface EditorOptions {
  /** The text to start from, where there is no draft. */
  original: string;
  drafts: DraftStore;
  /** The chain's latest version, if it has one. */
  latest?: StoredChain;
  /** The pointer of the chain to put the caret at. */
  at?: string;
  /** Where a new chain's name is typed. It is kept with the draft. */
  nameField?: HTMLInputElement;
  nameToSave(): string;
  onSaved(chain: StoredChain): void;
}

export interface Editor {
  view: Child;
  /** Starts again from this text, once the person has agreed to lose any changes. */
  startFrom(text: string): void;
}

/** A spec's text, checked and drawn as it is typed. Every change goes to the draft at once, and stays until saved. */
export function createEditor({ original, drafts, latest, at, nameField, nameToSave, onSaved }: EditorOptions): Editor {
  const area = createCodeArea(drafts.read()?.text ?? original);
  const { input } = area;
  const drawing = element("div", { class: "panel" });
  const badge = element("span", { role: "status" });
  const verdict = element("div");
  const warning = createOutlet();
  const saveAnyway = element("button", { class: "danger" });
  const discard = element("button", { type: "button", class: "small", click: () => startFrom(original) }, "Discard");
  const unsaved = element("span", { class: "unsaved", hidden: input.value === original }, "Unsaved draft", discard);
  const latestVersion = latest?.version ?? 0;
  let base = unsaved.hidden ? latestVersion : (drafts.read()?.base ?? 0);
  /** The version that the person has been warned of, and may save over. */
  let warnedOf = base;
  let findings: Finding[] = [];
  let timer: number | undefined;

  const goTo = (pointer: string) => area.goTo(lineFinder(input.value)(pointer));

  function changed() {
    unsaved.hidden = input.value === original;
    if (unsaved.hidden) {
      base = latestVersion;
      fill(warning);
    }
    const name = nameField?.value || undefined;
    drafts.write(unsaved.hidden && !name ? undefined : { text: input.value, base, name });
    area.paint(findings);
    clearTimeout(timer);
    timer = setTimeout(check, checkAfterMs);
  }

  function startFrom(text: string) {
    if (input.value !== original && !confirm("Discard the unsaved changes to this spec?")) return;
    input.value = original = text;
    changed();
    input.focus();
  }

  function draw(text: string) {
    const sketch = sketchOf(text);
    if (sketch === undefined) return;
    const diagram = createDiagram(sketch);
    diagram.onPick = goTo;
    fill(drawing, diagram.view);
  }

  async function check() {
    const text = input.value;
    draw(text);
    const checked = await checkText(text).catch(problemOf);
    if (text !== input.value) return;
    findings = "findings" in checked ? checked.findings : [];
    area.paint(findings);
    fill(badge, "findings" in checked ? verdictBadge(findings) : "not checked");
    fill(verdict, "findings" in checked ? verdictView(findings, checked.result, area.goTo) : problemView(checked));
  }

  function warnOf(newer: StoredChain | undefined) {
    warnedOf = newer?.version ?? 0;
    saveAnyway.textContent = newer ? `Save over version ${newer.version}` : "Store it again";
    fill(warning, overtakenView(newer, input.value, base, saveAnyway));
  }

  async function save(button: HTMLElement | null) {
    const text = input.value;
    const saving = await saveSpec(nameToSave(), text, button === saveAnyway ? warnedOf : base);
    if (saving.outcome === "overtaken") return warnOf(saving.latest);
    const { name, version } = saving.chain;
    announce(
      saving.outcome === "stored" ? `Saved ${name} as version ${version}` : `No changes from version ${version}`,
    );
    base = version;
    fill(warning);
    // What was typed while it was being saved is still a draft.
    const isWhole = input.value === text;
    drafts.write(isWhole ? undefined : { text: input.value, base, name: nameField?.value });
    const isAsItWas = version === latestVersion && text === original;
    if (isWhole && !isAsItWas && input.isConnected) onSaved(saving.chain);
  }

  function saveByKey(event: Event) {
    if (!(event instanceof KeyboardEvent) || !(event.ctrlKey || event.metaKey)) return;
    if (event.key.toLowerCase() !== "s" && !(event.key === "Enter" && event.target === input)) return;
    event.preventDefault();
    form.requestSubmit();
  }

  const form = createForm(save, actions("Save", nameField, unsaved), warning);
  input.addEventListener("input", changed);
  if (nameField) nameField.value = drafts.read()?.name ?? "";
  nameField?.addEventListener("input", () => {
    // The warning, and any version that was stored, were of another name.
    base = 0;
    fill(warning);
    changed();
  });
  if (latest && base !== latestVersion) warnOf(latest);
  void check();
  if (at !== undefined) requestAnimationFrame(() => goTo(at));
  const source = element("div", { class: "panel source" }, form, area.view);
  const columns = element(
    "div",
    { class: "columns editor", keydown: saveByKey },
    source,
    panel("Check", badge, verdict),
  );
  return { view: [columns, drawing], startFrom };
}
