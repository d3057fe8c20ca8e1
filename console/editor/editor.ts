import type { StoredChain } from "../../schemas/chain.js";
import { route, send } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { createDiagram } from "../diagram/diagram.js";
import { actions, createForm } from "../forms/form.js";
import { announce } from "../view/announce.js";
import { type Child, element, fill } from "../view/dom.js";
import { panel } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import { checkText, type Finding } from "./check-text.js";
import { createCodeArea } from "./code-area.js";
import type { Draft } from "./drafts.js";
import { lineFinder, sketchOf } from "./spec-text.js";
import { verdictBadge, verdictView } from "./verdict.js";

const checkAfterMs = 300;

export interface EditorOptions {
  /** The text to start from, where there is no draft. */
  original: string;
  draft: Draft;
  /** The pointer of the chain to put the caret at. */
  at?: string;
  /** More controls, beside the button that saves. */
  controls?: Child;
  /** The name to save under. Nothing calls the saving off. */
  nameToSave(): Promise<string | undefined>;
  onSaved(chain: StoredChain): void;
}

export interface Editor {
  view: Child;
  /** Starts again from this text, once the person has agreed to lose any changes. */
  startFrom(text: string): void;
}

/** A spec's text, checked and drawn as it is typed. Every change goes to the draft at once, and stays until saved. */
export function createEditor({ original, draft, at, controls, nameToSave, onSaved }: EditorOptions): Editor {
  const area = createCodeArea(draft.read() ?? original);
  const { input } = area;
  const drawing = element("div", { class: "panel" });
  const badge = element("span", { role: "status" });
  const verdict = element("div");
  const discard = element("button", { type: "button", class: "small", click: () => startFrom(original) }, "Discard");
  const unsaved = element("span", { class: "unsaved", hidden: input.value === original }, "Unsaved draft", discard);
  let findings: Finding[] = [];
  let timer: number | undefined;

  const goTo = (pointer: string) => area.goTo(lineFinder(input.value)(pointer));

  function changed() {
    unsaved.hidden = input.value === original;
    draft.write(unsaved.hidden ? undefined : input.value);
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

  async function save() {
    const name = await nameToSave();
    if (name === undefined) return;
    const text = input.value;
    const chain = await send<StoredChain>("PUT", route`/chains/${name}`, text);
    announce(`Saved ${chain.name} as version ${chain.version}`);
    // What was typed while it was being saved is still a draft.
    if (draft.read() === text) draft.write(undefined);
    if (input.value === text && input.isConnected) onSaved(chain);
  }

  const form = createForm(save, actions("Save", controls, unsaved));
  input.addEventListener("input", changed);
  input.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || (event.key !== "s" && event.key !== "Enter")) return;
    event.preventDefault();
    form.requestSubmit();
  });
  void check();
  if (at !== undefined) requestAnimationFrame(() => goTo(at));
  const source = element("div", { class: "panel source" }, form, area.view);
  return {
    view: [element("div", { class: "columns editor" }, source, panel("Check", badge, verdict)), drawing],
    startFrom,
  };
}
