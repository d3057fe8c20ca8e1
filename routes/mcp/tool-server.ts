import { createRequire } from "node:module";
import {
  type CallToolRequest,
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { FastifyReply } from "fastify";
import { type IntegerMarks, toJson } from "../../schemas/json-text.js";
import { chainRefSchema } from "../../schemas/names.js";
import type { Run } from "../../schemas/run.js";
import { tokensSchema } from "../../schemas/run-request.js";
import { type ChainyardError, hasCode } from "../../src/base/errors.js";
import type { Services } from "../../src/service/open-services.js";
import type { RunReader } from "../../src/service/runs/feed.js";
import type { RunOrder } from "../../src/service/runs/order.js";
import { errorText, lackOfAnswer, reported } from "../answers.js";
import { clientOf } from "../client-of.js";
import type { Caller } from "../platform/caller.js";
import { runnableChains } from "../runnable-chains.js";
import { markOf } from "./cancel-call.js";

export type ToolServices = Pick<Services, "catalog" | "runs">;

/** One request, and who sent it. */
interface McpRequest {
  caller: Caller;
  session: string | undefined;
  reply: FastifyReply;
  /** Large integers are marked while the SDK has them, since it writes with the native `JSON`. */
  marks: IntegerMarks;
}

/** Some clients read only the first page, so it is a long one. */
const toolsInAPage = 1000;

/** A server for one request. The SDK's low-level one, since a call should not have to load every chain as a tool. */
export function toolServer(services: ToolServices, exchange: McpRequest): Server {
  const { version } = createRequire(import.meta.url)("#package.json");
  const server = new Server({ name: "chainyard", version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", ({ params }) =>
    listTools(services, exchange, params?.cursor).catch((thrown: unknown) => {
      throw new ProtocolError(ProtocolErrorCode.InternalError, reported(thrown, exchange.reply).message);
    }),
  );
  server.setRequestHandler("tools/call", ({ params }, context) => callTool(services, exchange, params, context));
  return server;
}

async function listTools(
  { catalog }: ToolServices,
  { caller, marks }: McpRequest,
  cursor?: string,
): Promise<ListToolsResult> {
  const page = await runnableChains(catalog, caller, { limit: toolsInAPage, cursor: cursor || undefined });
  const tools = page.data.map(({ name, description, input_schema, output_schema }) => ({
    name,
    description,
    inputSchema: { ...input_schema, type: "object" as const },
    outputSchema: { ...output_schema, type: "object" as const },
  }));
  return { tools: marks.mark(tools), nextCursor: page.next_cursor };
}

/** Whatever goes wrong with a tool that exists is its result, which the calling model can read and act on. */
async function callTool(
  { runs }: ToolServices,
  { caller, session, reply, marks }: McpRequest,
  { name, arguments: inputs }: CallToolRequest["params"],
  { mcpReq: call }: ServerContext,
): Promise<CallToolResult> {
  if (!chainRefSchema.safeParse(name).success) throw noSuchTool(name);
  const metadata = session === undefined ? undefined : markOf(caller, session, call.id);
  // A streaming run is on disk from its start, where a cancel can find it.
  const response_mode = metadata ? "streaming" : "blocking";
  // A model writes the arguments, and the client the `_meta`.
  const tokens = tokensSchema.optional().safeParse(call._meta?.["chainyard/tokens"]);
  if (!tokens.success) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, '_meta["chainyard/tokens"] must be {credential: token}.');
  }
  const order: RunOrder = {
    namespace: caller.namespace,
    chain: name,
    inputs,
    tokens: tokens.data,
    metadata,
    response_mode,
  };
  const client = clientOf(reply, call._meta?.traceparent);
  try {
    const started = await runs.start(order, client);
    const progressToken = call._meta?.progressToken;
    if (progressToken !== undefined) await runs.stream(started, progressReader(call, progressToken), client);
    const run = await runs.outcome(started, client);
    const error = lackOfAnswer(run);
    return error ? failure(error) : marks.mark(success(run));
  } catch (thrown) {
    if (hasCode(thrown, "not_found")) throw noSuchTool(name);
    return failure(reported(thrown, reply));
  }
}

/** Reports each step as it starts, which also lets a client put off its timeout. */
function progressReader({ notify }: ServerContext["mcpReq"], progressToken: string | number): RunReader {
  let progress = 0;
  return (event) => {
    if (event.type !== "step.started") return;
    const params = { progressToken, progress: ++progress, message: `${event.path} (${event.kind})` };
    // It fails only once the client has left, which ends the run.
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** Many clients show a model only the text, so outputs beyond the main one are there too. */
function success({ id, text = "", outputs = {} }: Run): CallToolResult {
  const texts = new Set([text, Object.keys(outputs).length > 1 ? toJson(outputs) : text]);
  const content = Array.from(texts, (each) => ({ type: "text" as const, text: each }));
  return { content, structuredContent: outputs, _meta: { "chainyard/run_id": id } };
}

function failure(error: ChainyardError): CallToolResult {
  const warning = error.details.hadEffects ? " Do not call the tool again unless the user asks for it." : "";
  return {
    isError: true,
    content: [{ type: "text", text: `${error.code}: ${errorText(error)}${warning}` }],
    _meta: { "chainyard/code": error.code, "chainyard/run_id": error.details.runId },
  };
}

function noSuchTool(name: string): ProtocolError {
  const message = `There is no tool ${toJson(name.slice(0, 200))} in this namespace.`;
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
