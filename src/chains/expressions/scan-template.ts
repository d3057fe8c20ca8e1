export interface Placeholder {
  /** The text between this placeholder and the one before it. */
  before: string;
  expression: string;
  /** Where the expression starts in the source. */
  offset: number;
}

export interface Scanned {
  placeholders: Placeholder[];
  tail: string;
  /** Where a `{{` stands that nothing closes. */
  unclosedAt?: number;
}

/** Splits a template into text and expressions, in one pass. */
export function scanTemplate(source: string): Scanned {
  const placeholders: Placeholder[] = [];
  let position = 0;
  for (let open = source.indexOf("{{"); open >= 0; open = source.indexOf("{{", position)) {
    const close = closerAfter(source, open + 2);
    if (close < 0) return { placeholders, tail: source.slice(position), unclosedAt: open };
    const padded = source.slice(open + 2, close).trimEnd();
    const expression = padded.trimStart().replace(/^\.(?=[A-Za-z_])/, "");
    const offset = open + 2 + padded.length - expression.length;
    placeholders.push({ before: source.slice(position, open), expression, offset });
    position = close + 2;
  }
  return { placeholders, tail: source.slice(position) };
}

/** The first `}}` that is neither in a string nor the end of a map. */
function closerAfter(source: string, start: number): number {
  let depth = 0;
  let inComment = false;
  for (let position = start; position < source.length; position++) {
    const character = source[position];
    if (character === "}" && depth === 0 && source[position + 1] === "}") return position;
    if (inComment) inComment = character !== "\n";
    else if (character === "{") depth++;
    else if (character === "}") depth = Math.max(0, depth - 1);
    else if (character === "'" || character === '"') position = endOfString(source, position, character) - 1;
    else if (character === "/") inComment = source[position + 1] === "/";
  }
  return -1;
}

function endOfString(source: string, start: number, quote: string): number {
  const delimiter = source.startsWith(quote.repeat(3), start) ? quote.repeat(3) : quote;
  for (let position = start + delimiter.length; position < source.length; position++) {
    if (source[position] === "\\") position++;
    else if (source.startsWith(delimiter, position)) return position + delimiter.length;
  }
  return source.length;
}
