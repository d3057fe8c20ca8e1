import type { Step } from "../../schemas/step.js";
import { type Child, element, fill } from "../view/dom.js";
import { counted } from "../view/format.js";
import { folded, textBlock } from "../view/panel.js";
import { listOf, readable, valuesOf } from "../view/values.js";

export interface CitedAnswer {
  view: Child;
  /** The text alone, which is what a screen reader is told of. */
  paragraph: HTMLElement;
  show(text: string, steps: Step[]): void;
}

/** An answer in which each citation, such as [1] or [2, 3], opens its passage below. */
export function createCitedAnswer(): CitedAnswer {
  const paragraph = element("p", { class: "answer" });
  const sources = element("div", { class: "outlet sources" });
  let passages: HTMLDetailsElement[] = [];
  let shownText: string | undefined;
  let shownReferences = "[]";

  function cite(number: string): Child {
    const passage = passages[Number(number) - 1];
    if (!passage) return number;
    const open = () => {
      sources.querySelector("details")?.toggleAttribute("open", true);
      passage.open = true;
      passage.querySelector("summary")?.focus();
      passage.scrollIntoView({ block: "nearest" });
    };
    return element("button", { class: "citation", "aria-label": `Passage ${number}`, click: open }, number);
  }

  function show(text: string, steps: Step[]) {
    const references = referencesFor(text, steps);
    const written = JSON.stringify(references);
    if (text === shownText && written === shownReferences) return;
    if (written !== shownReferences) {
      passages = references.map(passageView);
      fill(sources, passages.length > 0 && folded(counted(passages.length, "passage"), passages));
    }
    [shownText, shownReferences] = [text, written];
    const citations = (piece: string) => atOddPlaces(piece.split(/(\d+)/), cite);
    fill(paragraph, text !== "" && atOddPlaces(text.split(/(\[\d+(?:\s*[,;–-]\s*\d+)*\])/), citations));
  }

  return { view: [paragraph, sources], paragraph, show };
}

/** A split by a pattern with one group leaves the matches at the odd places. */
function atOddPlaces(pieces: string[], render: (match: string) => Child): Child {
  return pieces.map((piece, index) => (index % 2 === 1 ? render(piece) : piece));
}

/** The passages of the step that wrote this text, or else of the run's only search. Among several, a number could be anyone's. */
function referencesFor(text: string, steps: Step[]): unknown[] {
  const searched = steps.filter(({ outputs }) => listOf(outputs?.references).some((each) => valuesOf(each).content));
  const writer = searched.find(({ outputs }) => outputs?.output === text);
  const isOneSearch = new Set(searched.map(({ outputs }) => JSON.stringify(outputs?.references))).size === 1;
  return listOf((writer ?? (isOneSearch ? searched[0] : undefined))?.outputs?.references);
}

function passageView(reference: unknown, index: number): HTMLDetailsElement {
  const { document = "", page, content } = valuesOf(reference);
  return folded(`[${index + 1}] ${readable(document)}${page ? `, page ${page}` : ""}`, textBlock(readable(content)));
}
