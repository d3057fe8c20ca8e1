import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { customerToken, deskModel, deskSettings, shopApi } from "../keys/desk-world.js";
import { bearer } from "../keys/use-keys.js";
import { startApiServer } from "../support/api-server.js";
import { ok } from "../support/client.js";
import { exampleOf, examplesFolder } from "../support/examples.js";
import { useService } from "../support/service.js";
import { useConsole } from "./use-console.js";

const [site, strangeSite] = await Promise.all([startApiServer(), startApiServer()]);
afterAll(() => Promise.all([site.close(), strangeSite.close()]));
const service = useService(({ api }) => deskSettings(api, site.url));
const tab = useConsole(service);

/** Opens the example's page on a site whose server makes the customer a key, and gives that key's id. */
async function openDesk(server) {
  service.model.always(deskModel);
  service.api.answer(shopApi);
  await service.define(exampleOf("shop-desk/shop-desk").spec, "shop-desk");
  const fields = { chains: ["shop-desk"], user: "ada" };
  const { id, key } = ok(await service.send("POST", "/v1/keys", fields, { headers: bearer("storefront-key") }));
  server.answer(({ path }, response) => {
    if (path === "/desk-session") return { url: service.running.url, key, token: customerToken };
    const page = readFileSync(new URL("shop-desk/page.html", examplesFolder));
    return response.writeHead(200, { "content-type": "text/html" }).end(page);
  });
  await tab.page.goto(server.url);
  return id;
}

async function say(message, answer) {
  await tab.field("Message").fill(message);
  await tab.button("Send").click();
  await tab.shows("#log p:last-child", answer);
}

test("a page of another origin talks to the desk, until its key is revoked", async () => {
  const keyId = await openDesk(site);
  await say("Where is my <b>order</b>?", "Which order do you mean?");
  await tab.shows("#log", "my <b>order</b>?");
  await say("A17", "It has shipped.");
  await say("I want my money back.", "A colleague is looking at this");
  const [{ id }] = (await service.get("/v1/runs?status=waiting")).data;
  ok(await service.send("POST", `/v1/runs/${id}/resume`, { approved: true }, { headers: bearer("clerk-key") }));
  await tab.shows("#log p:last-child", "Order A17 has been refunded.");

  ok(await service.send("DELETE", `/v1/keys/${keyId}`));
  await say("Thanks.", "revoked");
});

test("a page of an origin that is not listed cannot call it", async () => {
  await openDesk(strangeSite);
  await say("Where is my order?", "Failed to fetch");
  expect(service.model.calls).toEqual([]);
});
