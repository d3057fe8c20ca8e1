// Neither database gives back a NUL or a lone surrogate, so each is stored as the noncharacter U+FFFF and four hex digits.
const mark = "\uffff";
const unstorable = /[\0\uffff\p{Surrogate}]/gu;
const markOrSurrogate = /[\uffff\ud800-\udfff]/;
const marked = /\uffff([0-9a-f]{4})/g;

export function toStoredText(text: string): string {
  if (!text.includes("\0") && !markOrSurrogate.test(text)) return text;
  return text.replace(unstorable, (unit) => mark + unit.charCodeAt(0).toString(16).padStart(4, "0"));
}

export function fromStoredText(text: string): string {
  if (!text.includes(mark)) return text;
  return text.replace(marked, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
}
