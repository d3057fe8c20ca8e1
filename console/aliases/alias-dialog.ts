import type { AliasRequest, ChainSummary, StoredChain } from "../../schemas/chain.js";
import { get, getAll, request, route } from "../api/request.js";
import { problemOf, ServiceError } from "../api/service-error.js";
import { labelled, numberOf, required, selectOf } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { announce } from "../view/announce.js";
import { element } from "../view/dom.js";
import { showAgain } from "../view/go-to.js";

export interface Alias extends Pick<AliasRequest, "version" | "canary"> {
  alias: string;
}

export function aliasesOf({ aliases = {}, canaries = {} }: StoredChain): Alias[] {
  const canaryOf = new Map(Object.entries(canaries));
  return Object.entries(aliases).map(([alias, version]) => ({ alias, version, canary: canaryOf.get(alias) }));
}

/** Moves an alias, if it is still as the page showed it. A move that would break its callers is asked about first. */
export async function moveAlias(name: string, alias: string, shown: Alias | undefined, to: AliasRequest) {
  const now = aliasesOf(await get<StoredChain>(route`/chains/${name}`)).find((each) => each.alias === alias);
  if (JSON.stringify(now) !== JSON.stringify(shown)) {
    const news = shown ? "has changed since this page was opened. Reload the page to see how" : "exists already";
    throw new ServiceError({ code: "conflict", detail: `The alias "${alias}" ${news}.` });
  }
  const path = route`/chains/${name}/aliases/${alias}`;
  await request("PUT", path, to).catch((error) => {
    const { code, errors = [] } = problemOf(error);
    const question = ["This would break its callers:", ...errors.map(({ message }) => message), "Move it anyway?"];
    if (code !== "breaking_change" || !confirm(question.join("\n\n"))) throw error;
    return request("PUT", path, { ...to, force: true });
  });
  announce(`Saved ${name}@${alias}`);
  showAgain();
}

export async function askForAlias(chain: StoredChain, shown?: Alias): Promise<void> {
  const versions = await getAll<ChainSummary>(route`/chains/${chain.name}/versions`);
  const options = versions.map(({ version }): [string, string] => [String(version), `Version ${version}`]);
  const alias = element("input", { placeholder: "prod", autocomplete: "off" });
  const version = selectOf(options, String(shown?.version ?? chain.version));
  const canary = selectOf([["", "None"], ...options], String(shown?.canary?.version));
  const percent = element("input", { inputmode: "decimal", value: shown?.canary?.percent ?? 10 });

  async function save() {
    const [trial, share = 0] = [numberOf(canary), numberOf(percent)];
    if (trial !== undefined) required(percent);
    await moveAlias(chain.name, shown?.alias ?? required(alias), shown, {
      version: Number(version.value),
      canary: trial === undefined ? undefined : { version: trial, percent: share },
    });
  }

  openDialog(
    shown ? `${chain.name}@${shown.alias}` : "New alias",
    "Save",
    save,
    !shown && labelled("Alias", alias),
    labelled("Version", version),
    element("div", { class: "pair" }, labelled("Canary", canary), labelled("Its share, in percent", percent)),
    element("p", { class: "hint" }, "A canary gets the same users each time, and keeps them as its share grows."),
  );
}
