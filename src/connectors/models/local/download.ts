import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { constants, type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from "undici";

export interface DownloadOptions {
  headers: Record<string, string>;
  signal: AbortSignal;
  onProgress(bytes: number, total: number): void;
}

const silenceMs = 30_000;
const mostRedirects = 5;

/**
 * Downloads a file, which gets its name only once it is whole and has the hub's checksum. A download that broke off is
 * resumed: at once while it gets further, or else by the next call.
 * (node-llama-cpp's downloader retries an unreachable hub for twelve minutes.)
 */
export async function download(url: string, path: string, options: DownloadOptions): Promise<void> {
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: silenceMs, bodyTimeout: silenceMs });
  const request = (to: string | URL, init: RequestInit, range?: { range: string }) => {
    const headers = { ...options.headers, "accept-encoding": "identity", ...range };
    return fetch(to, { ...init, headers, dispatcher, signal: options.signal });
  };
  const ask = async (method: string, range?: { range: string }) => {
    const response = await request(url, { method }, range);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response;
  };
  try {
    const { headers } = await ask("HEAD");
    const checksum = await checksumOf(new URL(url), (to) => request(to, { method: "HEAD", redirect: "manual" }));
    const total = Number(headers.get("content-length"));
    if (!(total > 0)) throw new Error("the server does not give the file's size");
    // Named for its version, so that the start of an older one is never continued.
    const version = createHash("sha256")
      .update(`${checksum ?? headers.get("etag")} ${total}`)
      .digest("hex");
    const partial = `${path}.${version.slice(0, 12)}.partial`;
    await mkdir(dirname(path), { recursive: true });
    const file = await open(partial, constants.O_RDWR | constants.O_CREAT);
    let isDamaged: boolean;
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
      isDamaged = checksum !== undefined && checksum !== (await sha256Of(file, options.signal));
    } finally {
      await file.close();
    }
    if (isDamaged) {
      await rm(partial, { force: true });
      throw new Error(`its SHA-256 is not the hub's ${checksum}, so it was deleted; try again`);
    }
    await rename(partial, path).catch((error) => {
      if (!existsSync(path)) throw error;
    });
  } finally {
    await dispatcher.destroy();
  }
}

/**
 * The SHA-256 that the hub gives for a large file: on its redirect to the file, or as the ETag where a mirror sends the
 * file itself. The ETag of the store that it redirects to has the same form, but is another hash.
 */
async function checksumOf(url: URL, head: (url: URL) => Promise<Response>): Promise<string | undefined> {
  // A repository that was renamed redirects within the hub first.
  for (let next = url, hops = 0; next.origin === url.origin && hops < mostRedirects; hops++) {
    const { ok, status, headers } = await head(next);
    if (status >= 400) throw new Error(`status ${status}`);
    const tag = headers.get("x-linked-etag") ?? (ok && headers.has("x-repo-commit") ? headers.get("etag") : null);
    const location = headers.get("location");
    if (tag || !location) return /^(?:W\/)?"?([\da-f]{64})"?$/.exec(tag ?? "")?.[1];
    next = new URL(location, next);
  }
  return undefined;
}

/** Read back from the disk, since an earlier call or another process may have written part of it. */
async function sha256Of(file: FileHandle, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const bytes of file.createReadStream({ start: 0, autoClose: false, highWaterMark: 2 ** 20 })) {
    signal.throwIfAborted();
    hash.update(bytes);
  }
  return hash.digest("hex");
}
