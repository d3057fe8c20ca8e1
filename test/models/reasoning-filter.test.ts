import fc from "fast-check";
import { expect, test } from "vitest";
import { ReasoningFilter } from "../../src/connectors/models/reasoning-filter.js";
import { tries } from "../support/tries.js";
import { recordingSink } from "./fixture.js";

function written(pieces: string[], sink?: ReturnType<typeof recordingSink>): string {
  const answer = new ReasoningFilter(sink);
  for (const piece of pieces) answer.write(piece);
  return answer.end();
}

function split(text: string, sizes: number[]): string[] {
  let at = 0;
  const pieces = sizes.map((size) => {
    at += size;
    return text.slice(at - size, at);
  });
  return [...pieces, text.slice(at)];
}

const textOf = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((all) => all.join(""));
const nearTags = ["<", "</", "<thi", "</thin", "think", " ", "\n", "a", "é"];
const anyText = textOf(...nearTags, ">", "<think>", "</think>");
const sizes = fc.array(fc.nat(9), { maxLength: 30 });
const runs = tries(2000);

test.each([
  ["<think>why</think>\n\nParis", "Paris"],
  ["\n<think>one</think> <think>two</think> Paris ", "Paris "],
  ["why\n</think>\nParis", "Paris"],
  ["<think>it never ends", ""],
  ["Wrap it in <think> and </think>.", "Wrap it in <think> and </think>."],
  ["  <thin", "  <thin"],
])("%j is the answer %j", (text, answer) => {
  expect(written([text])).toBe(answer);
});

test("any split of a stream gives the text of the whole, and leaves just that in the sink", () => {
  const property = fc.property(anyText, sizes, (text, lengths) => {
    const sink = recordingSink({ retractable: true });
    expect(written(split(text, lengths), sink)).toBe(written([text]));
    expect(sink.text()).toBe(written([text]));
  });
  fc.assert(property, runs);
});

test("the answer equals what reached the caller, even where that cannot be retracted", () => {
  const property = fc.property(anyText, sizes, (text, lengths) => {
    const sink = recordingSink();
    expect(written(split(text, lengths), sink)).toBe(sink.text());
  });
  fc.assert(property, runs);
});

test("a plain answer is passed on unchanged, its leading space included", () => {
  const property = fc.property(textOf(...nearTags), sizes, (text, lengths) => {
    expect(written(split(text, lengths), recordingSink())).toBe(text);
  });
  fc.assert(property, runs);
});

test("a lone closing tag is text once some has reached the caller", () => {
  expect(written(["Close it with ", "</think>."], recordingSink())).toBe("Close it with </think>.");
});
