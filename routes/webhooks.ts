import { z } from "zod";
import type { Webhooks } from "../src/service/webhooks/webhooks.js";
import type { Server } from "./platform/server.js";

const secretSchema = z
  .object({ secret: z.string().describe("`whsec_…`, as a Standard Webhooks library takes it") })
  .meta({ id: "WebhookSecret" });

export function webhookRoutes(server: Server, webhooks: Webhooks): void {
  server.get(
    "/v1/webhook-secret",
    {
      schema: {
        operationId: "getWebhookSecret",
        summary: "Get the secret that signs this namespace's webhooks",
        description: "It is made on first use. Where the operator has set one for the whole service, this is 409.",
        tags: ["runs"],
        response: { 200: secretSchema },
      },
      config: { access: "write" },
    },
    async ({ caller }, reply) => {
      reply.header("cache-control", "no-store");
      return { secret: await webhooks.secretOf(caller.namespace) };
    },
  );
}
