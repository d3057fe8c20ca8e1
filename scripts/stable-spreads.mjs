// On Node 20, an object that starts as a copy, `{ ...a, b }`, gets a hidden class of its own for each field that is new to
// it. That costs microseconds, and defeats the inline caches of all the code that reads it. `{ ...null, ...a, b }` is the
// same value, and shares its class. The bundle is written that way, so that the source need not be.
import { parseSync, Visitor } from "rolldown/utils";

export function withStableSpreads(code) {
  const starts = [];
  const visitor = new Visitor({
    ObjectExpression({ properties: [first] }) {
      if (first?.type === "SpreadElement") starts.push(first.start);
    },
  });
  visitor.visit(parseSync("chunk.mjs", code).program);
  const cuts = [0, ...starts.sort((a, b) => a - b)];
  return cuts.map((from, index) => code.slice(from, cuts[index + 1])).join("...null, ");
}
