import type { Values } from "../../../schemas/json.js";
import type { FetchSpec } from "../../../schemas/kinds/tools.js";
import { ChainyardError } from "../../base/errors.js";
import type { DocumentText } from "../../connectors/documents/document.js";
import { parseHttpUrl } from "../../connectors/http/request.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import { aString, resultOf, shapeOf } from "../compiler/output-shape.js";
import type { Context } from "../engine/context.js";
import { effect } from "../engine/effect.js";
import { statusFailure, tooLong, toReply } from "./calls/http-reply.js";
import { compileUrl, hasLiteralOrigin } from "./calls/url-template.js";

/** The readable text of a page or a file at any public address. */
export function fetchText(spec: FetchSpec, compiler: CompileContext): CompiledKind {
  const address = addressOf(spec.url, compiler);
  return {
    outputShape: shapeOf({ output: aString }),
    description: "Reads the text of a web page or a file, given its URL",
    async run(inputs, context) {
      const url = address(inputs, context);
      const reply = await effect(context, {
        type: "http",
        request: { method: "GET", url: url.href },
        perform: ({ signal }) => read(url, context, signal),
      });
      const { text, warnings } = typeof reply === "string" ? { text: reply, warnings: [] } : reply;
      warnOfUnread(`${url.origin}${url.pathname}`, warnings, context);
      return resultOf({ output: text }, "output");
    },
  };
}

/** Passes on, as warnings of the run, what the reader left out of a file. */
export function warnOfUnread(file: string, warnings: string[], { execution, path }: Context): void {
  for (const warning of warnings) execution.warn({ code: "partly_read", message: `${file}: ${warning}`, path });
}

/** After a literal origin, placeholders are encoded as in `http`. Otherwise they make up the address itself. */
function addressOf(source: string, compiler: CompileContext): (inputs: Values, context: Context) => URL {
  if (hasLiteralOrigin(source) || !source.includes("{{"))
    return compileUrl(source, "url", compiler, { mayBeEmpty: true });
  const { render } = compiler.text(source, "url");
  return (inputs, context) => parseHttpUrl(render(inputs, context));
}

/** The text alone where nothing was left out, which keeps the trace plain. */
async function read(url: URL, context: Context, signal: AbortSignal): Promise<string | DocumentText> {
  const { outbound, documents } = context.execution.resources;
  const response = await outbound.download(url.href, { signal });
  const { status, headers, bytes, cut } = response;
  if (status >= 400) throw statusFailure("GET", url, toReply({ ...response, body: "" }), true);
  if (cut) throw tooLong(url, context);
  if (bytes.length === 0) return "";
  try {
    const read = await documents.readText({ bytes, contentType: headers["content-type"], name: url.pathname }, signal);
    return read.warnings.length > 0 ? read : read.text;
  } catch (error) {
    if (signal.aborted || !(error instanceof ChainyardError) || error.code === "interrupted") throw error;
    throw new ChainyardError("tool_failed", `${url.origin}${url.pathname} has no readable text. ${error.message}`);
  }
}
