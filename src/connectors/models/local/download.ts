import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { constants, mkdir, open, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { EnvHttpProxyAgent, fetch } from "undici";

export interface DownloadOptions {
  headers: Record<string, string>;
  signal: AbortSignal;
  onProgress(bytes: number, total: number): void;
}

const silenceMs = 30_000;

/**
 * Downloads a file, which gets its name only once it is whole. A download that broke off is resumed: at once while it
 * gets further, or else by the next call. (node-llama-cpp's downloader retries an unreachable hub for twelve minutes.)
 */
export async function download(url: string, path: string, options: DownloadOptions): Promise<void> {
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: silenceMs, bodyTimeout: silenceMs });
  const ask = async (method: string, range?: { range: string }) => {
    const headers = { ...options.headers, "accept-encoding": "identity", ...range };
    const response = await fetch(url, { method, headers, dispatcher, signal: options.signal });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response;
  };
  try {
    const { headers } = await ask("HEAD");
    const total = Number(headers.get("content-length"));
    if (!(total > 0)) throw new Error("the server does not give the file's size");
    // Named for its version, so that the start of an older one is never continued.
    const version = createHash("sha256")
      .update(`${headers.get("etag")} ${total}`)
      .digest("hex");
    const partial = `${path}.${version.slice(0, 12)}.partial`;
    await mkdir(dirname(path), { recursive: true });
    const file = await open(partial, constants.O_WRONLY | constants.O_CREAT);
    try {
      let position = (await file.stat()).size;
      while (position < total) {
        const before = position;
        try {
          const response = await ask("GET", { range: `bytes=${position}-` });
          if (response.status !== 206) position = 0;
          for await (const bytes of response.body ?? []) {
            if (position + bytes.length > total) throw new Error("the file is longer than the server said");
            // Writing at positions makes it harmless for two processes to fetch the same file.
            const { bytesWritten } = await file.write(bytes, 0, bytes.length, position);
            position += bytesWritten;
            if (bytesWritten < bytes.length) throw new Error("the disk is full");
            options.onProgress(position, total);
          }
          if (position < total) throw new Error("the file was cut short");
        } catch (error) {
          if (position <= before || position === total || options.signal.aborted) throw error;
        }
      }
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, path).catch((error) => {
      if (!existsSync(path)) throw error;
    });
  } finally {
    await dispatcher.destroy();
  }
}
