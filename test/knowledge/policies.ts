import { randomUUID } from "node:crypto";
import { ok } from "../support/client.js";

export const policies = {
  returns: "Shoes can be returned within thirty days.",
  gifts: "Gift cards expire after two years.",
  chinese: "退货期限为三十天。运费由买家承担。",
  japanese: "返品の送料はお客様の負担です。",
};

/** A knowledge base with these documents, through the public API. A document is its body, or `{ body, metadata }`. */
export async function fruitBase(
  service,
  documents = policies,
  settings = {},
  name = `base-${randomUUID().slice(0, 8)}`,
) {
  const path = `/v1/knowledge/${name}`;
  const put = (id, body, metadata = undefined) => {
    const query = metadata ? `?metadata=${encodeURIComponent(JSON.stringify(metadata))}` : "";
    const headers = { "content-type": "application/octet-stream" };
    return service.send("PUT", `${path}/documents/${encodeURIComponent(id)}${query}`, body, { headers });
  };
  const search = async (query, more = {}) => ok(await service.send("POST", `${path}/search`, { query, ...more })).data;
  const found = async (query, more = {}) => (await search(query, more)).map(({ document }) => document);
  ok(await service.send("PUT", path, settings));
  for (const [id, one] of Object.entries(documents)) ok(await put(id, one.body ?? one, one.metadata));
  return { name, path, put, search, found };
}
