import { z } from "zod";
import type { Server } from "./server.js";

const healthSchema = z.object({ status: z.string() }).meta({ id: "Health" });

/** `isReady` rejects with the reason why the service cannot take work, which becomes the problem. */
export function healthRoutes(server: Server, isReady: () => Promise<void>): void {
  const probe = (operationId: string, summary: string) => ({
    schema: { operationId, summary, tags: ["service"], response: { 200: healthSchema } },
    config: { access: "public" as const },
  });

  server.get("/healthz", probe("getHealth", "Tell whether the process is alive"), () => ({ status: "ok" }));

  server.get("/readyz", probe("getReadiness", "Tell whether the service can take work"), async () => {
    await isReady();
    return { status: "ok" };
  });
}
