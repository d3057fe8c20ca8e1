import type { Transform } from "node:stream";
import { constants, createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from "node:zlib";

export interface Body {
  bytes: Buffer;
  /** There was more than the limit allows. */
  cut: boolean;
}

const mostLayers = 3;

/** Undoes a Content-Encoding off the event loop, and stops inflating at `maxBytes`. */
export async function decompress(body: Body, contentEncoding: string, maxBytes: number): Promise<Body> {
  const layers = contentEncoding.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (layers.length > mostLayers) throw new Error(`it is compressed ${layers.length} times over`);
  let result = body;
  for (const layer of layers.reverse()) {
    const inflater = result.bytes.length > 0 && inflaterFor(layer, result);
    if (inflater) result = await inflate(inflater, result, maxBytes);
  }
  return result;
}

function inflaterFor(encoding: string, { bytes, cut }: Body): Transform | undefined {
  // A stream that we cut short ourselves is not a damaged one.
  const zlib = cut ? { finishFlush: constants.Z_SYNC_FLUSH } : {};
  switch (encoding) {
    case "gzip":
    case "x-gzip":
      return createGunzip(zlib);
    case "deflate":
      // Some servers leave out the zlib header, whose low four bits are 8.
      return (bytes.readUInt8(0) & 0x0f) === 8 ? createInflate(zlib) : createInflateRaw(zlib);
    case "br":
      return createBrotliDecompress(cut ? { finishFlush: constants.BROTLI_OPERATION_FLUSH } : {});
    case "zstd":
    case "compress":
      throw new Error(`it is compressed with ${encoding}, which was not asked for`);
    default:
      // `identity`, or a charset in the wrong header.
      return undefined;
  }
}

async function inflate(inflater: Transform, body: Body, maxBytes: number): Promise<Body> {
  const chunks: Buffer[] = [];
  let size = 0;
  inflater.end(body.bytes);
  for await (const chunk of inflater) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), cut: body.cut || size > maxBytes };
}
