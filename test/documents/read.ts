import { detectFormat } from "../../src/connectors/documents/detect-format.js";
import { read as readAs } from "../../src/connectors/documents/readings.js";

/** Reads a file as the reader's threads do, without waiting for one to start. */
export function read(body, name?: string, as = "text") {
  const file = { bytes: Buffer.from(body), contentType: undefined, name };
  return readAs({ file, format: detectFormat(file), unpackedBytes: 2 ** 24, as });
}

/** The text's lines, without the blank ones. */
export const lines = async (body, name?: string) => (await read(body, name)).text.split(/\n+/);
