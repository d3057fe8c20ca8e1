import { type Child, element } from "../view/dom.js";
import type { Finding } from "./check-text.js";

export interface CodeArea {
  view: HTMLElement;
  input: HTMLTextAreaElement;
  /** Draws the text again, with these findings at their lines. */
  paint(findings: Finding[]): void;
  goTo(line: number): void;
}

/** A plain text area, so that keys, undo and screen readers work as they do anywhere, over a coloured copy of it. */
export function createCodeArea(text: string): CodeArea {
  const input = element("textarea", { "aria-label": "Spec", spellcheck: "false", autocapitalize: "off", rows: 1 });
  const backdrop = element("div", { class: "backdrop", "aria-hidden": "true" });
  let painted: string[] = [];
  input.value = text;
  input.addEventListener("keydown", keepIndent);

  function paint(findings: Finding[]) {
    const lines = input.value.split("\n");
    const byLine = new Map(findings.toReversed().map((finding) => [Math.min(finding.line, lines.length), finding]));
    const rows = [...backdrop.children];
    painted = lines.map((line, index) => {
      const finding = byLine.get(index + 1);
      const look = `${finding?.message}\n${line}`;
      if (look === painted[index]) return look;
      const remark =
        finding && element("span", { class: "remark" }, finding.message.replace(/^(\/\S*|Invalid .*?:) /, ""));
      const row = element("div", { class: finding?.severity }, coloured(line), remark);
      if (rows[index]) rows[index].replaceWith(row);
      else backdrop.append(row);
      return look;
    });
    for (const row of rows.slice(lines.length)) row.remove();
  }

  function goTo(line: number) {
    const lines = input.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    input.focus({ preventScroll: true });
    input.setSelectionRange(end - (lines.at(-1) ?? "").trimStart().length, end);
    backdrop.children[lines.length - 1]?.scrollIntoView({ block: "center" });
  }

  paint([]);
  return { view: element("div", { class: "code-area" }, backdrop, input), input, paint, goTo };
}

function coloured(line: string): Child {
  if (line.trimStart().startsWith("#")) return element("span", { class: "comment" }, line);
  const [head = "", indent, key] = /^([ -]*)("?[\w$][\w$.-]*"?:)(?= |$)/.exec(line) ?? [];
  const rest = line.slice(head.length).split(/(\{\{[^{}]*\}\})/);
  return [
    indent,
    key && element("span", { class: "key" }, key),
    rest.map((piece, index) => (index % 2 === 1 ? element("span", { class: "template" }, piece) : piece)),
  ];
}

/** Enter starts the new line under the last one. Tab is left to move the focus. */
function keepIndent(this: HTMLTextAreaElement, event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
  const before = this.value.slice(0, this.selectionStart);
  const indent = /^ *(- )?/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0].length ?? 0;
  // Unlike setting the value, this keeps the undo history.
  if (document.execCommand("insertText", false, `\n${" ".repeat(indent)}`)) event.preventDefault();
}
