import type { ChildProcess } from "node:child_process";
import { type JSONRPCMessage, type ReadBuffer, SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/client/stdio";
import { type IntegerMarks, toJson } from "../../../schemas/json-text.js";
import { lineMarker } from "../../base/text/line-marker.js";

/** The SDK's transport, with large integers marked. It has no hook for its bytes, so this reads two of its private fields. */
export class StdioTransport extends StdioClientTransport {
  constructor(
    server: StdioServerParameters & { maxBufferSize: number },
    private readonly marks: IntegerMarks,
  ) {
    super(server);
    const buffer: ReadBuffer = Reflect.get(this, "_readBuffer");
    const append = buffer.append.bind(buffer);
    const marker = lineMarker(marks, server.maxBufferSize);
    buffer.append = (chunk) => append(marker.write(Buffer.from(chunk)));
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    const child: ChildProcess | undefined = Reflect.get(this, "_process");
    const stdin = child?.stdin;
    if (!stdin) throw new SdkError(SdkErrorCode.NotConnected, "Not connected");
    await new Promise((resolve) => stdin.write(`${this.marks.unmarkText(toJson(message))}\n`, resolve));
  }
}
