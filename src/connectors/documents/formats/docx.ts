import { unzipSync, zipSync } from "fflate";
import mammoth from "mammoth";
import { ChainyardError, messageOf } from "../../../base/errors.js";
import { type Block, unpackedMeter, unreadable } from "../document.js";
import { readHtml } from "./html.js";

const options = {
  styleMap: ["p[style-name='Title'] => h1:fresh"],
  includeEmbeddedStyleMap: false,
  convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
};

export async function readDocx(bytes: Uint8Array, unpackedBytes: number): Promise<Block[]> {
  try {
    const { value } = await mammoth.convertToHtml({ buffer: textParts(bytes, unpackedBytes) }, options);
    return readHtml(value, unpackedMeter(unpackedBytes), { firstRowIsHeader: true });
  } catch (error) {
    if (error instanceof ChainyardError) throw error;
    throw unreadable(
      `The DOCX file is damaged (${messageOf(error).slice(0, 200)}). Save it again, and send all of it.`,
    );
  }
}

/**
 * The archive again, with only its XML and no compression. mammoth would inflate a part to any size; fflate writes no
 * more than the size that the archive declares, so the declared sizes are all there is to check.
 */
function textParts(bytes: Uint8Array, unpackedBytes: number): Buffer {
  const count = unpackedMeter(unpackedBytes);
  const parts = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/\.(xml|rels)$/i.test(name)) return false;
      count(Math.max(size, originalSize));
      return true;
    },
  });
  if (!Object.keys(parts).some((name) => name.startsWith("word/"))) {
    throw unreadable(
      "The file is a zip archive, but not a Word document. Save a spreadsheet as CSV, and slides as PDF.",
    );
  }
  return Buffer.from(zipSync(parts, { level: 0 }).buffer);
}
