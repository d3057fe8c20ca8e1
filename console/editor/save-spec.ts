import type { StoredChain } from "../../schemas/chain.js";
import { bodyOf, find, request, route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { differenceView } from "../view/difference.js";
import { element } from "../view/dom.js";
import { toYaml } from "./spec-text.js";

/** `overtaken` is a refusal, since the chain is no longer as the draft found it. One that was deleted has no `latest`. */
type Saving =
  { outcome: "stored" | "unchanged"; chain: StoredChain } | { outcome: "overtaken"; latest: StoredChain | undefined };

/** Stores a spec's text as the version after `base`, which is 0 for a chain that does not exist yet. */
export async function saveSpec(name: string, text: string, base: number): Promise<Saving> {
  const path = route`/chains/${name}`;
  const headers: Record<string, string> = base === 0 ? { "if-none-match": "*" } : { "if-match": `"${base}"` };
  try {
    const response = await request("PUT", path, text, { headers });
    return { outcome: response.status === 201 ? "stored" : "unchanged", chain: await bodyOf(response) };
  } catch (error) {
    if (problemOf(error).code !== "precondition_failed") throw error;
    return { outcome: "overtaken", latest: await find<StoredChain>(path) };
  }
}

/** Says why a draft is not saved as it is, and shows what saving it all the same would change. */
export function overtakenView(latest: StoredChain | undefined, text: string, base: number, anyway: HTMLElement) {
  const news = !latest
    ? "This chain has been deleted since your draft was begun."
    : base === 0
      ? `"${latest.name}" exists already, at version ${latest.version}.`
      : `Version ${latest.version} has been stored since your draft was begun, at version ${base}.`;
  return element(
    "div",
    { class: "notice overtaken", role: "alert" },
    element("p", {}, element("b", {}, news), latest && " Saving yours over it would make these changes:"),
    latest && differenceView(toYaml(latest.spec), text),
    element("div", { class: "actions" }, anyway),
  );
}
