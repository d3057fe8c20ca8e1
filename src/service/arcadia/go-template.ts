import { fromJson } from "../../../schemas/json-text.js";

/** What each variable of a Go template stands for in one of ours. An empty text is false in a condition. */
export type Variables = ReadonlyMap<string, string>;

export interface Translation {
  template: string;
  /** The variables that it places. */
  placed: Set<string>;
  /** The actions that have no counterpart, as they were written. */
  untranslated: Set<string>;
}

type Token = { text: string } | { action: string };

interface Block {
  /** Whether the text around the block is kept. */
  outerKept: boolean;
  /** Whether one of its branches has been taken. */
  decided: boolean;
  outerDot: string | undefined;
}

/**
 * Turns Go's text/template into a template of ours, or says why Go would refuse it. Conditions are decided here, since
 * a variable is either always or never empty. An action with no counterpart leaves the variables that it reads.
 */
export function translateGoTemplate(source: string, variables: Variables): Translation | string {
  const tokens = tokensOf(source);
  if (typeof tokens === "string") return tokens;
  const translation: Translation = { template: "", placed: new Set(), untranslated: new Set() };
  const blocks: Block[] = [];
  let [text, kept] = ["", true];
  let dot: string | undefined;

  const nameIn = (operand: string) => (operand === "." ? dot : /^\$?\.(\w+)$/.exec(operand)?.[1]);
  const giveUp = (action: string) => translation.untranslated.add(`{{${action}}}`);

  function place(name: string | undefined): boolean {
    const value = name === undefined ? undefined : variables.get(name);
    if (name === undefined || value === undefined) return false;
    translation.placed.add(name);
    if (value !== "") [translation.template, text] = [translation.template + escaped(text) + value, ""];
    return true;
  }

  function write(action: string): void {
    const literal = literalIn(action);
    if (literal !== undefined) text += literal;
    else if (!place(nameIn(action))) {
      giveUp(action);
      if (!action.includes(":=")) for (const [, name] of action.matchAll(/(?:^|[\s($])\.(\w+)/g)) place(name);
    }
  }

  /** Starts a branch. One whose condition cannot be decided is kept, so that no instruction is lost. */
  function branch(block: Block, action: string, keyword: string, condition: string): void {
    const operand = condition.replace(/^not\s+/, "");
    const name = nameIn(operand);
    const value = name === undefined ? undefined : variables.get(name);
    const isKnown = keyword === "else" || (value !== undefined && (keyword === "if" || keyword === "with"));
    const isOpen = block.outerKept && !block.decided;
    if (isOpen && !isKnown) giveUp(action);
    kept = isOpen && (value === undefined || (value !== "") === (operand === condition));
    block.decided ||= kept;
    dot = keyword === "with" ? name : block.outerDot;
  }

  for (const token of tokens) {
    if ("text" in token) {
      if (kept) text += token.text;
      continue;
    }
    const { action } = token;
    const [opening = "", otherwise, keyword] = /^(else\b\s*)?(?:(if|with|range|define|block)\b\s*)?/.exec(action) ?? [];
    if (keyword && !otherwise) blocks.push({ outerKept: kept, decided: false, outerDot: dot });
    const block = blocks.at(-1);
    if (opening === "" && action !== "end") {
      if (kept) write(action);
    } else if (!block) return `has an {{${otherwise ? "else" : "end"}}} with no {{if}} before it.`;
    else if (action !== "end") branch(block, action, keyword ?? "else", action.slice(opening.length));
    else [kept, dot, blocks.length] = [block.outerKept, block.outerDot, blocks.length - 1];
  }
  if (blocks.length > 0) return "has a block that no {{end}} closes.";
  translation.template += escaped(text);
  return translation;
}

/** A brace that the next character could turn into an opener. */
function escaped(text: string): string {
  return text.replace(/\{(?=\{|$)/g, "{{ '{' }}");
}

function literalIn(action: string): string | undefined {
  if (/^`[^`]*`$/.test(action)) return action.slice(1, -1);
  if (!action.startsWith('"')) return undefined;
  try {
    return fromJson(action);
  } catch {
    // It is a pipeline that starts with a string, or has an escape that only Go knows.
    return undefined;
  }
}

/** Splits text from actions, applies the trim markers, and drops the comments. */
function tokensOf(source: string): Token[] | string {
  const tokens: Token[] = [];
  for (let position = 0, trimsStart = false; ; ) {
    const open = source.indexOf("{{", position);
    const before = source.slice(position, open < 0 ? undefined : open);
    const text = trimsStart ? before.trimStart() : before;
    if (open < 0) return [...tokens, { text }];
    const close = closerAfter(source, open + 2);
    if (close < 0) return `has a {{ in its line ${source.slice(0, open).split("\n").length} that nothing closes.`;
    const inside = source.slice(open + 2, close);
    const trimsEnd = /^-\s/.test(inside);
    trimsStart = /^\s-$/.test(inside.slice(-2));
    const action = inside.slice(trimsEnd ? 1 : 0, trimsStart ? -1 : undefined).trim();
    tokens.push({ text: trimsEnd ? text.trimEnd() : text });
    if (!action.startsWith("/*")) tokens.push({ action });
    position = close + 2;
  }
}

/** The first `}}` that is in neither a string nor a comment. */
function closerAfter(source: string, start: number): number {
  let until = "";
  for (let position = start; position < source.length; position++) {
    const character = source[position];
    if (until === '"' && character === "\\") position++;
    else if (until !== "") until = source.startsWith(until, position) ? "" : until;
    else if (source.startsWith("}}", position)) return position;
    else if (character === '"' || character === "`") until = character;
    else if (source.startsWith("/*", position)) until = "*/";
  }
  return -1;
}
