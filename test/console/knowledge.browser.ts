import { expect, it } from "vitest";
import { pdf } from "../documents/files.js";
import { ok, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { agree, fileOf, loseNextReply } from "./acts.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);

const returns = fileOf("returns #1.md", "Mugs may be returned within <b>30</b> days.");

async function upload(...files) {
  await tab.field("Files").setInputFiles(files);
  await tab.button("Upload").click();
}

it("makes a base, says what became of each file, and finds a passage", async () => {
  await tab.open("/knowledge");
  await tab.button("New knowledge base").click();
  await tab.field("Name").fill("shop");
  await tab.page.keyboard.press("Enter");
  await upload(
    fileOf("broken.pdf", "%PDF-1.4 and no more"),
    returns,
    fileOf("scan.pdf", pdf([["Plates are final."], []])),
  );
  await tab.shows("h1", "2 documents");
  const { warnings } = await service.get("/v1/knowledge/shop/documents/scan.pdf");
  await tab.shows("tbody .caution", warnings[0]);
  await tab.shows(".uploads li:nth-child(1) .fault", "PDF");
  await tab.shows(".uploads li:nth-child(2)", "Stored, as 1 passage");

  await tab.field("Question").fill("returned mugs");
  await tab.page.keyboard.press("Enter");
  await tab.shows(".found", "within <b>30</b> days");
  agree(tab);
  await tab.button('Delete "returns #1.md"').click();
  await tab.shows("h1", "1 document ");
});

it("embeds a file once, though its reply is lost", async () => {
  service.model.embed((text) => [1, text.length]);
  ok(await service.send("PUT", "/v1/knowledge/paid", { embedding_model: "embedder" }));
  await tab.open("/knowledge/paid");
  await loseNextReply(tab, "**/documents/*", "PUT");
  await upload(returns);
  await tab.shows(".uploads", "cannot be reached");
  const paid = service.model.embeddingCalls.length;
  await tab.button("Upload").click();
  await tab.shows(".uploads", "Unchanged");
  expect([paid > 0, service.model.embeddingCalls.length]).toEqual([true, paid]);
});

it("keeps the metadata of a document that it replaces", async () => {
  const path = "/v1/knowledge/staff/documents/pay.md";
  ok(await service.send("PUT", "/v1/knowledge/staff", {}));
  ok(
    await service.send("PUT", `${path}?metadata={"team":"hr"}`, "Old.", { headers: { "content-type": "text/plain" } }),
  );
  await tab.open("/knowledge/staff");
  await upload(fileOf("pay.md", "New."));
  await tab.shows(".uploads", "Replaced");
  expect((await service.get(path)).metadata).toEqual({ team: "hr" });
});

it("rebuilds a base with another model, shows how far that is, and pays once though the reply is lost", async () => {
  ok(await service.send("PUT", "/v1/knowledge/moving", { embedding_model: "none" }));
  const asText = { headers: { "content-type": "text/plain" } };
  ok(await service.send("PUT", "/v1/knowledge/moving/documents/a", "Mugs may be returned.", asText));
  service.model.embed(undefined);
  service.model.script(hang);
  await tab.open("/knowledge/moving");
  await tab.button("Rebuild").click();
  await tab.field("Embedding model").fill("embedder");
  await tab.button("Start rebuild").click();
  await tab.shows(".progress", "0 of 1 document");
  await tab.button("Cancel rebuild").click();
  await tab.page.locator(".progress").waitFor({ state: "detached" });

  service.model.embed((text) => [1, text.length]);
  await tab.button("Rebuild").click();
  await tab.field("Embedding model").fill("embedder");
  await loseNextReply(tab, "**/rebuild");
  await tab.button("Start rebuild").click();
  await tab.shows("dialog .problem", "cannot be reached");
  await until(async () => (await service.get("/v1/knowledge/moving")).embedding_model === "embedder");
  const paid = service.model.embeddingCalls.length;
  await tab.button("Start rebuild").click();
  await tab.shows("h1", "by keyword and embedder");
  await tab.page.locator(".progress").waitFor({ state: "detached" });
  expect(service.model.embeddingCalls).toHaveLength(paid);
});
