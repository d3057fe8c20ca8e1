import { shape } from "../view/dom.js";
import { kindIcon } from "../view/icons.js";

/** What a card or a frame says. */
export interface Face {
  kind: string;
  title: string;
  note: string;
  /** Its chain's place in the spec. */
  pointer: string;
  /** The key of the state that lights it. */
  key: string;
}

type Point = [x: number, y: number];

// Text is set in a monospace font, so its width is known without measuring.
const titleAdvance = 7.6;
const noteAdvance = 6.4;
const textIndent = 46;

function cut(text: string, most: number): string {
  const characters = Array.from(text.slice(0, 400).replace(/\s+/g, " ").trim());
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

/** East Asian characters and emoji take about two columns. */
const columnsOf = (text: string) => text.length + (text.match(/[\u2e80-\ud7af\uff00-\uff60]/g)?.length ?? 0);

const linesOf = ({ title, note }: Face) => [cut(title, 20), cut(note, 20)] as const;
const captionOf = ({ title, note }: Face) => cut([title, note].filter(Boolean).join(" · "), 52);

export function sizeOfCard(face: Face): { width: number; height: number } {
  const [title, note] = linesOf(face);
  const text = Math.max(columnsOf(title) * titleAdvance, columnsOf(note) * noteAdvance, 64);
  return { width: Math.ceil(textIndent + text + 14), height: 48 };
}

export function widthOfCaption(face: Face): number {
  return Math.ceil(columnsOf(captionOf(face)) * noteAdvance);
}

export function drawCard(face: Face, x: number, y: number): SVGElement {
  const [title, note] = linesOf(face);
  return drawPart("card", face, x, y, [
    shape("rect", { ...sizeOfCard(face), rx: 10 }),
    kindIcon(face.kind, { x: 10, y: 10 }),
    shape("text", { class: "title", x: textIndent, y: note ? 21 : 28 }, title),
    shape("text", { x: textIndent, y: 36 }, note),
  ]);
}

export function drawFrame(face: Face, x: number, y: number, width: number, height: number): SVGElement {
  return drawPart("frame", face, x, y, [
    shape("rect", { width, height, rx: 14 }),
    shape("text", { x: 14, y: 18 }, captionOf(face)),
  ]);
}

/** Level at first, then one smooth bend. It is lit once its `entry` has been reached, or its `exit` passed. */
export function drawWire(from: Point, [x, y]: Point, lit: { entry?: string; exit?: string }, isDetour = false) {
  const start = Math.max(from[0], x - 36);
  const middle = (start + x) / 2;
  return shape("path", {
    class: isDetour ? "wire detour" : "wire",
    d: `M${from}H${start}C${middle},${from[1]} ${middle},${y} ${x},${y}`,
    "data-entry": lit.entry,
    "data-exit": lit.exit,
  });
}

export function drawReturn(left: number, right: number, level: number, bottom: number, entry: string): SVGElement {
  const around = `M${right + 4},${level}q10,0 10,10V${bottom - 10}q0,10 -10,10H${left - 4}q-10,0 -10,-10V${level + 10}q0,-10 10,-10`;
  const arrow = `M${(left + right) / 2 + 3},${bottom - 4}l-5,4l5,4`;
  return shape("path", { class: "wire", d: around + arrow, "data-entry": entry });
}

/** Where the chain starts, and where it ends. */
export function drawTerminal(x: number, y: number, lit: { entry?: string; exit?: string }): SVGElement {
  return shape("circle", {
    class: "wire terminal",
    cx: x,
    cy: y,
    r: 4.5,
    "data-entry": lit.entry,
    "data-exit": lit.exit,
  });
}

function drawPart(style: string, face: Face, x: number, y: number, content: SVGElement[]): SVGElement {
  const name = [face.title, face.note].filter(Boolean).join(", ").slice(0, 300);
  const data = { "data-pointer": face.pointer, "data-key": face.key, "data-name": name };
  const attributes = {
    class: style,
    transform: `translate(${x},${y})`,
    role: "button",
    tabindex: 0,
    "aria-label": name,
  };
  return shape("g", { ...attributes, ...data }, shape("title", {}, name), content);
}
