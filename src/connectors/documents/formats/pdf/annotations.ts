import { tickBox } from "../../document.js";
import { type Matrix, pointOn } from "./drawing.js";
import type { Span } from "./page.js";
import { inReadingOrder } from "./right-to-left.js";

/** What PDF.js tells of a form field or a note. */
export interface Annotation {
  subtype: string;
  rect: [number, number, number, number];
  hidden?: boolean;
  contentsObj?: { str: string };
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  pushButton?: boolean;
  password?: boolean;
  exportValue?: string;
  buttonValue?: string;
}

/** Each filled field as a word at its place, which puts it beside its label. One with no label gets its own name. */
export function fieldWords(annotations: Annotation[], words: Span[], matrix: Matrix): Span[] {
  return annotations.flatMap((field) => {
    const value = field.subtype === "Widget" && !field.hidden ? shownValue(field) : "";
    if (!value) return [];
    const [x1, y1] = pointOn(matrix, field.rect[0], field.rect[1]);
    const [x2, y2] = pointOn(matrix, field.rect[2], field.rect[3]);
    const [left, right, top, bottom] = [Math.min(x1, x2), Math.max(x1, x2), Math.min(y1, y2), Math.max(y1, y2)];
    const distance = (word: Span) => Math.max(left - word.right, word.left - right) + Math.abs(word.baseline - bottom);
    const [label] = words
      .filter((word) => word.baseline > top && word.baseline < bottom + 3 && distance(word) < 200)
      .sort((a, b) => distance(a) - distance(b));
    const isLabelledAbove = words.some(
      (word) => word.baseline <= top && word.baseline > top - 20 && Math.abs(word.left - left) < 20,
    );
    const text = inReadingOrder(
      label || isLabelledAbove ? value : `${field.alternativeText || field.fieldName}: ${value}`,
    );
    const { baseline = Math.min(top + 12, bottom), size = 10, order = words.length } = label ?? {};
    return {
      text,
      left: left + 2,
      right: Math.min(right, left + 2 + text.length * size * 0.5),
      baseline,
      size,
      order,
      isBold: false,
    };
  });
}

function shownValue({ fieldValue, options, ...field }: Annotation): string {
  if (field.checkBox) return tickBox(Boolean(fieldValue) && fieldValue !== "Off" && fieldValue === field.exportValue);
  if (field.radioButton) return tickBox(Boolean(fieldValue) && fieldValue === field.buttonValue);
  if (field.pushButton || field.password) return "";
  const shown = (value: string) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(shown).join(", ").replace(/\s+/g, " ").trim();
}

/** What was typed onto the page, or attached to it as a comment. */
export function notesOf(annotations: Annotation[]): string[] {
  return annotations.flatMap(({ subtype, contentsObj }) =>
    contentsObj?.str.trim() && !/^(Widget|Link|Popup)$/.test(subtype)
      ? `Note: ${contentsObj.str.replace(/\r\n?/g, "\n")}`
      : [],
  );
}
