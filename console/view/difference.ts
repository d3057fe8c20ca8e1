import { diffArrays } from "../vendor/diff/diff/array.js";
import { type Child, element } from "./dom.js";
import { counted } from "./format.js";
import { folded } from "./panel.js";

const linesAround = 3;
const giveUpMs = 1000;

/** The lines that differ between two texts, with long stretches that are the same folded away. */
export function differenceView(before: string, after: string): HTMLElement {
  const [was, is] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(was, is, { timeout: giveUpMs }) ?? [
    { value: was, removed: true, added: false },
    { value: is, removed: false, added: true },
  ];
  if (!changes.some(({ added, removed }) => added || removed))
    return element("p", { class: "body hint" }, "They are the same.");
  const parts = changes.map(({ value, added, removed }, index) =>
    added || removed
      ? value.map((line) => element(added ? "ins" : "del", {}, line))
      : unchanged(value, index === 0 ? 0 : linesAround, index === changes.length - 1 ? 0 : linesAround),
  );
  return element("div", { class: "difference" }, parts);
}

const linesOf = (text: string) => text.replace(/\n$/, "").split("\n");

function unchanged(lines: string[], first: number, last: number): Child {
  const rows = lines.map((line) => element("div", {}, line));
  const end = rows.length - last;
  if (end - first <= linesAround) return rows;
  return [
    rows.slice(0, first),
    folded(counted(end - first, "unchanged line"), rows.slice(first, end)),
    rows.slice(end),
  ];
}
