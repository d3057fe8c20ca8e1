import type { ChainSummary } from "../schemas/chain.js";
import type { Page, PageQuery } from "../schemas/page.js";
import { hasCode } from "../src/base/errors.js";
import type { Catalog } from "../src/service/catalog/catalog.js";
import type { Caller } from "./platform/caller.js";

/** The chains that a protocol offers its caller, each under the name that runs it. */
export async function runnableChains(catalog: Catalog, caller: Caller, query: PageQuery): Promise<Page<ChainSummary>> {
  const { chains } = caller.rights;
  if (!chains) return catalog.list(caller.namespace, query);
  const data: ChainSummary[] = [];
  for (const ref of new Set(chains)) {
    try {
      data.push({ ...(await catalog.get(caller.namespace, ref)), name: ref });
    } catch (error) {
      if (!hasCode(error, "not_found")) throw error;
    }
  }
  return { data };
}
