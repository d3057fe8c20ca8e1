import { fileURLToPath } from "node:url";
import { sendJson } from "../support/api-server.js";
import { examplesFolder } from "../support/examples.js";
import { bearer, ownerKey } from "./use-keys.js";

export const customerToken = "ADA-SHOP-TOKEN";

/** The example's own settings, pointed at the scripted shop. */
export const deskSettings = (api, pageOrigin = "https://shop.example.com") => ({
  env: {
    CHAINYARD_CONFIG: fileURLToPath(new URL("shop-desk/chainyard.yaml", examplesFolder)),
    CHAINYARD_API_KEY: ownerKey,
    STOREFRONT_KEY: "storefront-key",
    CLERK_KEY: "clerk-key",
    SHOP_URL: api.url,
    PAGE_ORIGIN: pageOrigin,
  },
  headers: bearer(ownerKey),
});

/** A model that reads the few messages of these tests as a real one would. */
export function deskModel({ body, text }) {
  const message = body.messages.at(-1).content;
  const order = /\bA\d+/.exec(message)?.[0] ?? "";
  if (text.includes("only the order number")) return order;
  if (text.includes("where the order is")) return `It has ${/shipped|arrived/.exec(message)}.`;
  const topic = /money/.test(message) ? "refund" : /order/.test(message) ? "status" : "other";
  return { topic, order };
}

export function shopApi({ method, path, headers }, response) {
  if (headers.authorization !== `Bearer ${customerToken}`) return sendJson(response, 401, { error: "Sign in." });
  return method === "POST" ? { refunded: true } : { id: path.split("/").at(-1), state: "shipped" };
}
