import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { getDocumentProxy, getResolvedPDFJS } from "unpdf";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

interface Message {
  chunk?: { fnArray?: number[]; argsArray?: unknown[] };
}

declare const pdfjsWorker: { WorkerMessageHandler: { initializeFromPort(port: LocalPort): void } };

/** Opens a PDF so that its pages give their drawing operations, without their pictures. */
export async function openPdf(bytes: Uint8Array): Promise<Pdf> {
  polyfillTransfer();
  const { PDFWorker } = await getResolvedPDFJS();
  const port = new LocalPort();
  pdfjsWorker.WorkerMessageHandler.initializeFromPort(port);
  // The types allow only a browser's own worker as a port.
  const worker = PDFWorker.create({ port: port as never, verbosity: 0 });
  const options = { worker, verbosity: 0, maxImageSize: 0, disableFontFace: true, BinaryDataFactory: CharacterMaps };
  // PDF.js refuses a Buffer, and takes the memory that it is given for its own.
  return getDocumentProxy(new Uint8Array(bytes), options);
}

/** Joins PDF.js's two halves on one thread. Its own port clones every glyph, which takes longer than finding the layout. */
class LocalPort {
  readonly #listeners: ((event: { data: Message }) => void)[] = [];

  addEventListener(_: string, listener: (event: { data: Message }) => void): void {
    this.#listeners.push(listener);
  }

  postMessage(message: Message): void {
    const { fnArray, argsArray = [] } = message.chunk ?? {};
    // The sender empties these two lists to use them again.
    const data = fnArray
      ? { ...message, chunk: { ...message.chunk, fnArray: [...fnArray], argsArray: [...argsArray] } }
      : structuredClone(message);
    queueMicrotask(() => {
      for (const listener of this.#listeners) listener({ data });
    });
  }
}

/** Gives PDF.js the predefined character maps that Chinese, Japanese and Korean fonts refer to by name. */
class CharacterMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== "cMapUrl" || !/^[\w-]+\.bcmap$/.test(filename)) throw new Error(`There is no ${filename}.`);
    const { resolve } = createRequire(import.meta.url);
    // The build copies them out of pdfjs-dist, which is not installed with the service.
    const copied = async () => readFile(resolve(`#built/cmaps/${filename}`));
    return new Uint8Array(await copied().catch(() => readFile(resolve(`pdfjs-dist/cmaps/${filename}`))));
  }
}

/** PDF.js needs it to load a font for drawing, and Node 20 lacks it. PDFs are read only on threads of their own. */
function polyfillTransfer(): void {
  if ("transferToFixedLength" in ArrayBuffer.prototype) return;
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length: number) {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  });
}
