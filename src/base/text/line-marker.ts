import { StringDecoder } from "node:string_decoder";
import type { IntegerMarks } from "../../../schemas/json-text.js";

/** Marks what a server sends, a whole line at a time. Past `longestLine` it stops holding back, for the reader to refuse. */
export function lineMarker(marks: IntegerMarks, longestLine: number) {
  const decoder = new StringDecoder();
  let open = "";
  // An event stream's other fields are not JSON, and nor is the URL that an HTTP+SSE server sends first.
  const mark = (lines: string) =>
    lines
      .split("\n")
      .map((line) => (/^((id|retry|event)?:|data: ?(\/|http))/.test(line) ? line : marks.markText(line)))
      .join("\n");
  return {
    write(chunk: Uint8Array): Buffer {
      const text = decoder.write(chunk);
      const end = open.length > longestLine ? text.length : text.lastIndexOf("\n") + 1;
      const whole = end === 0 ? "" : open + text.slice(0, end);
      open = end === 0 ? open + text : text.slice(end);
      return Buffer.from(mark(whole));
    },
    end: () => Buffer.from(mark(open + decoder.end())),
  };
}

/** The same for a response's body. It fails on a body, or an event of a stream, that is over `mostBytes`. */
export function markingStream(marks: IntegerMarks, mostBytes: number): TransformStream<Uint8Array, Uint8Array> {
  const marker = lineMarker(marks, mostBytes);
  let eventBytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      eventBytes += chunk.length;
      if (eventBytes > mostBytes) throw new Error("a message is over limits.response_bytes");
      const lines = marker.write(chunk);
      if (/(^|\n)\r?\n/.test(lines.toString("latin1"))) eventBytes = 0;
      controller.enqueue(lines);
    },
    flush: (controller) => controller.enqueue(marker.end()),
  });
}
