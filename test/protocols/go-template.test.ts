import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileData } from "../../src/chains/expressions/template.js";
import { translateGoTemplate } from "../../src/service/arcadia/go-template.js";
import { bindingsOf, untyped } from "../expressions/render.js";
import { tries } from "../support/tries.js";

const variables = new Map(Object.entries({ question: "{{input}}", history: "" }));

function render({ template }) {
  const compiled = compileData(template, "", untyped);
  expect(compiled.faults).toEqual([]);
  return compiled.render(bindingsOf({ input: "Q" }));
}

describe("a Go template", () => {
  it.each([
    ["{{.question}} {{ $.question }}", "Q Q"],
    ["a \n{{- .question -}}\n b", "aQb"],
    ["a {{- /* }} a note */ -}} b", "ab"],
    ['{{"{{"}}.question{{`}}`}}', "{{.question}}"],
    ['{"ask": { {{- .question -}} }}', '{"ask": {Q}}'],
    ["{{if .history}}old{{else if .question}}new{{else}}none{{end}}", "new"],
    ["{{if not .history}}first{{end}}{{if .history}}{{if .question}}a{{else}}b{{end}}{{end}}", "first"],
    ["{{with .question}}<{{.}}>{{end}}", "<Q>"],
  ])("%j gives %j", (source, text) => {
    const translation = translateGoTemplate(source, variables);
    expect([render(translation), translation.untranslated.size]).toEqual([text, 0]);
  });

  it.each([
    ["{{.question | upper}}", "Q", "{{.question | upper}}"],
    ['{{printf "%q" .question}}', "Q", '{{printf "%q" .question}}'],
    ["a{{.mood}}b", "ab", "{{.mood}}"],
    ['{{if eq .question "x"}}yes{{else}}no{{end}}', "yes", '{{if eq .question "x"}}'],
    ["{{range .files}}A file.{{end}}", "A file.", "{{range .files}}"],
  ])("%j has no counterpart, and gives %j", (source, text, action) => {
    const translation = translateGoTemplate(source, variables);
    expect([render(translation), [...translation.untranslated]]).toEqual([text, [action]]);
  });

  it.each([
    ["a\n{{.question", /line 2 that nothing closes/],
    ["{{if .question}}a", /no \{\{end\}\}/],
    ["a{{end}}", /no \{\{if\}\}/],
  ])("%j is refused", (source, reason) => {
    expect(translateGoTemplate(source, variables)).toMatch(reason);
  });

  it("keeps any text around its variables as it is", () => {
    const text = fc.string({ unit: fc.constantFrom("{", "}", "'", '"', "\\", " ", "a", "\n", "\0") });
    const property = fc.property(fc.array(text, { minLength: 1 }), (texts) => {
      const source = texts.map((each) => `{{${JSON.stringify(each)}}}`).join("{{.question}}");
      expect(render(translateGoTemplate(source, variables))).toBe(texts.join("Q"));
    });
    fc.assert(property, tries(500));
  });

  it("of any actions is refused, or becomes a template that compiles", () => {
    const unit = fc.constantFrom(
      ...["{{", "}}", "{", "}", "-", " ", '"', "`", "/*", "*/", ".", ".question", "if ", "else", "end", "|", "x"],
      ...["{{if .history}}", "{{with .question}}", "{{else}}", "{{end}}", "{{.}}", "{{.constructor}}"],
    );
    const property = fc.property(fc.string({ unit }), (source) => {
      const translation = translateGoTemplate(source, variables);
      expect(typeof (typeof translation === "string" ? translation : render(translation))).toBe("string");
    });
    fc.assert(property, tries(3000));
  });
});
