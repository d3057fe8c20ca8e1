import type { Conversion } from "./conversion.js";
import { translateGoTemplate } from "./go-template.js";
import type { Manifest } from "./manifest.js";

const question = "{{input}}";
const weekdays = "['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']";
const date = `{{today()}} {{${weekdays}[getDayOfWeek(timestamp(today()))]}}`;

/** A Prompt's two messages as templates of ours. Only a chain that searches has a context; in others it is empty. */
export function convertPrompt(
  object: Manifest<"Prompt">,
  searches: boolean,
  conversion: Conversion,
): { system?: string; prompt?: string } {
  const spec = conversion.read(object);
  const variables = new Map(Object.entries({ question, date, context: searches ? "{{context}}" : "", history: "" }));

  const translate = (field: "systemMessage" | "userMessage") => {
    const translation = translateGoTemplate(spec[field], variables);
    if (typeof translation === "string") return conversion.refuse(object, [field], translation);
    for (const action of translation.untranslated) {
      const complaint = `has ${action.slice(0, 200)}, which has no counterpart. It is left out, but for the text that it encloses and the known variables that it writes.`;
      conversion.warn(object, [field], complaint);
    }
    if (translation.placed.has("history"))
      conversion.warn(object, [field], "has {{.history}}, which is left out: the history is sent as earlier messages.");
    return translation;
  };

  const [system, user] = [translate("systemMessage"), translate("userMessage")];
  let prompt = user.template.trim() === "" ? undefined : user.template;
  if (prompt !== undefined && !user.placed.has("question") && !system.placed.has("question")) {
    conversion.warn(object, ["userMessage"], "does not place {{.question}}, so the question is put after it.");
    prompt = `${prompt.trimEnd()}\n\n${question}`;
  }
  return { system: system.template.trim() === "" ? undefined : system.template, prompt };
}
