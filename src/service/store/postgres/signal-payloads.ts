import { z } from "zod";
import { fromJson, toJson } from "../../../../schemas/json-text.js";
import type { RunSignal } from "../cluster.js";

/** NOTIFY takes fewer than 8,000 bytes, and the envelope needs some of them. */
const mostSignalBytes = 7800;

const payloadSchema = z.object({
  from: z.string(),
  signals: z.array(z.tuple([z.enum(["changed", "report", "cancel"]), z.string()])).default([]),
  /** The sender was cut off, and the signals that it had for the others are lost. */
  lost: z.boolean().default(false),
});

export type Payload = z.infer<typeof payloadSchema>;

export function encodeSignal(signal: RunSignal, runId: string): string {
  return toJson([signal, runId]);
}

/** Packs encoded signals, in order, into as few payloads as will hold them. */
export function packSignals(from: string, signals: Iterable<string>): string[] {
  const batches: string[][] = [];
  let room = 0;
  for (const signal of signals) {
    const bytes = Buffer.byteLength(signal) + 1;
    if (bytes > mostSignalBytes) continue;
    if (bytes > room) {
      batches.push([]);
      room = mostSignalBytes;
    }
    batches.at(-1)?.push(signal);
    room -= bytes;
  }
  return batches.map((batch) => `{"from":${toJson(from)},"signals":[${batch.join()}]}`);
}

export function packLoss(from: string): string {
  return toJson({ from, lost: true });
}

export function unpack(payload: string): Payload {
  return payloadSchema.parse(fromJson(payload));
}
