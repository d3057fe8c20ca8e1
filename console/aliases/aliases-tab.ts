import type { AliasRequest, StoredChain } from "../../schemas/chain.js";
import { route } from "../api/request.js";
import { lastDays, readUsage } from "../usage/read-usage.js";
import { usageTable } from "../usage/usage-table.js";
import { actionButton, buttonRow } from "../view/action-button.js";
import { linkTo } from "../view/address.js";
import { deleteButton } from "../view/delete-button.js";
import { type Child, createOutlet, element } from "../view/dom.js";
import { progressBar } from "../view/gauges.js";
import { showAgain } from "../view/go-to.js";
import { panel } from "../view/panel.js";
import { type Column, tableOf } from "../view/table.js";
import { type Alias, aliasesOf, askForAlias, moveAlias } from "./alias-dialog.js";

/** A chain's aliases with their canaries, and how each version has done, to decide on a canary by. */
export async function aliasesTab(chain: StoredChain): Promise<Child> {
  const { name } = chain;
  const outlet = createOutlet();
  const versionLink = (version: number | undefined) =>
    element("a", { href: linkTo("chains", `${name}@${version}`, "spec") }, `Version ${version}`);

  function buttonsFor(row: Alias): Child {
    const { alias, version, canary } = row;
    const button = (text: string, action: () => Promise<unknown>, question?: string) =>
      actionButton(text, outlet, action, { style: "small", label: `${text} (${alias})`, question });
    const move = (to: AliasRequest) => () => moveAlias(name, alias, row, to);
    return buttonRow(
      canary && [
        button(
          "Promote",
          move({ version: canary.version }),
          `Send all of ${name}@${alias} to version ${canary.version}?`,
        ),
        button("End canary", move({ version })),
      ],
      button("Change", () => askForAlias(chain, row)),
      deleteButton(outlet, {
        path: route`/chains/${name}/aliases/${alias}`,
        what: `the alias "${alias}"`,
        warning: "Its callers will be refused.",
        style: "small",
        done: showAgain,
      }),
    );
  }

  const columns: Column<Alias>[] = [
    { title: "Alias", cell: ({ alias }) => element("b", {}, `${name}@${alias}`) },
    { title: "Version", cell: ({ version }) => versionLink(version) },
    {
      title: "Canary",
      cell: ({ canary }) =>
        canary &&
        element(
          "div",
          { class: "progress" },
          element("span", {}, versionLink(canary.version), ` gets ${canary.percent}%`),
          progressBar("The canary's share", 100, { second: canary.percent }),
        ),
      style: "prose",
    },
    { title: "Actions", cell: buttonsFor, style: "buttons" },
  ];

  const [since = ""] = lastDays(7);
  const usage = await readUsage(["version"], { chain: name, since });
  const create = actionButton("New alias", outlet, () => askForAlias(chain), { style: "small" });
  const whenEmpty = `An alias, such as ${name}@prod, lets you choose which version its callers get.`;
  return [
    outlet,
    panel("Aliases", create, tableOf(aliasesOf(chain), columns, whenEmpty)),
    panel(
      "Each version in the last 7 days",
      undefined,
      usageTable(usage.toReversed(), "Version", ({ version }) => versionLink(version)),
    ),
  ];
}
