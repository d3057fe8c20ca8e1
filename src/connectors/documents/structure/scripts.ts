// How a raised or lowered piece is written depends on what comes after it, so readers only mark it, with code points
// that Unicode keeps for a program's own use.
const [raise, lower, end] = ["\ufdd0", "\ufdd1", "\ufdd2"];
const marks = /[\ufdd0-\ufdd2]/g;
const innermost = /([\ufdd0\ufdd1])([^\ufdd0-\ufdd2]*)\ufdd2/g;
const neighbours = /(\ufdd0[^\ufdd0-\ufdd2]*)\ufdd2\ufdd0|(\ufdd1[^\ufdd0-\ufdd2]*)\ufdd2\ufdd1/g;
/** Marks that cannot be taken for part of a number, and the endings of ordinals. */
const plainWhenRaised = /^([®™©°*∗†‡§′″'’.,;:]+|\[.*\]|st|nd|rd|th|er|re|ère|ème|[ºª])$/;
const deepest = 4;

export const superscript = (text: string) => (text ? raise + text + end : "");
export const subscript = (text: string) => (text ? lower + text + end : "");
export const withoutScripts = (text: string) => text.replace(innermost, "");

/** A part of a formula, in brackets unless it is one number or name, or has them already. */
export const grouped = (text = "") => (/^([\p{L}\p{N}.]*|\([^()]*\))$/u.test(text) ? text : `(${text})`);

/** Writes what `superscript` and `subscript` marked: 10^5, 10^(-3), CO₂, x_i. */
export function writeScripts(marked: string): string {
  let text = marked;
  for (let depth = 0; depth < deepest && text.includes(end); depth++) {
    // Editors cut one superscript into several runs.
    for (let before = ""; before !== text; ) [before, text] = [text, text.replace(neighbours, "$1$2")];
    text = text.replace(innermost, (whole, mark: string, inside: string, at: number, all: string) => {
      const script = inside.trim();
      return inside.replace(script, () =>
        written(mark, script, inside.endsWith(" ") ? "" : all.charAt(at + whole.length)),
      );
    });
  }
  return text.replace(marks, " ");
}

function written(mark: string, script: string, next: string): string {
  if (!script || (mark === raise && plainWhenRaised.test(script))) return script;
  if (mark === lower && /^\d+$/.test(script))
    return script.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(digit)));
  const isClear = /^(\([^()]*\)|[\p{L}\p{N}]+)$/u.test(script) && (script.endsWith(")") || !/[\p{L}\p{N}]/u.test(next));
  return (mark === raise ? "^" : "_") + (isClear ? script : `(${script})`);
}
