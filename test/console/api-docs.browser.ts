import { expect, it } from "vitest";
import { useService } from "../support/service.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);

it("stores and runs a chain with the examples of Try it out, as they are", async () => {
  // The page takes seconds to draw the whole document.
  tab.page.setDefaultTimeout(45_000);
  await tab.page.goto(`${service.running.url}/docs`);
  for (const [operation, status] of Object.entries({ putChain: 201, runChain: 200, mcp: 200 })) {
    const block = tab.page.locator(`.opblock[id$="-${operation}"]`);
    await block.locator(".opblock-summary-control").click();
    await block.getByRole("button", { name: "Try it out" }).click();
    const answered = tab.page.waitForResponse((response) => response.request().method() !== "GET");
    await block.getByRole("button", { name: "Execute" }).click();
    expect((await answered).status(), operation).toBe(status);
  }
}, 120_000);
