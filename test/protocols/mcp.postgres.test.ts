import { expect, it, onTestFinished } from "vitest";
import { clientOf, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { startInProcess, useService } from "../support/service.js";

const service = useService();

it("an MCP cancel ends the run of a call that another replica took", async () => {
  const replica = await startInProcess(service.world);
  onTestFinished(() => replica.stop());
  const headers = { accept: "application/json, text/event-stream", "mcp-session-id": "one-client" };
  const post = (client, message) => client.send("POST", "/mcp", { jsonrpc: "2.0", ...message }, { headers });
  const name = await service.define({ type: "llm" });
  service.model.script(hang);

  const call = post(service, { id: 7, method: "tools/call", params: { name, arguments: { input: "Hi" } } });
  await until(() => service.model.calls.length);
  const cancel = await post(
    clientOf(() => replica.url),
    { method: "notifications/cancelled", params: { requestId: 7 } },
  );
  expect([cancel.status, (await call).text]).toEqual([202, expect.stringContaining("cancelled: ")]);
  await until(() => service.model.calls[0].hungUp);
});
