import { currentAddress, linkTo, withQuery } from "./address.js";
import { element } from "./dom.js";

/** A link for each `{value: title}` that this name of the address's query may have, and the value that it has. */
export function choiceLinks<Value extends string>(
  label: string,
  name: string,
  choices: Record<Value, string>,
  preset: NoInfer<Value>,
) {
  const { segments, query } = currentAddress();
  const isChoice = (value: string): value is Value => Object.hasOwn(choices, value);
  const asked = query.get(name) ?? "";
  const chosen = isChoice(asked) ? asked : preset;
  const links = Object.entries<string>(choices).map(([value, title]) => {
    const href = withQuery(linkTo(...segments), { ...Object.fromEntries(query), [name]: value });
    return element("a", { href, "aria-current": value === chosen && "true" }, title);
  });
  return { chosen, view: element("nav", { class: "filters", "aria-label": label }, links) };
}
