import { callerSchema } from "../schemas/caller.js";
import { scopeSchema } from "../schemas/settings.js";
import type { Server } from "./platform/server.js";

export function callerRoute(server: Server): void {
  server.get(
    "/v1/caller",
    {
      schema: {
        operationId: "getCaller",
        summary: "Get the namespace and the scopes of the key that asks",
        tags: ["service"],
        response: { 200: callerSchema },
      },
      config: { access: "key", subject: "user" },
    },
    ({ caller }) => ({
      namespace: caller.namespace,
      key_name: caller.keyName,
      scopes: scopeSchema.options.filter((scope) => caller.can(scope)),
    }),
  );
}
