import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { toJson } from "../../../../schemas/json-text.js";
import type { FilePart } from "../message.js";
import type { CallOptions } from "../model.js";
import { bytesOf } from "../protocol.js";

/** A multiple of three, so that the pieces' base64 joins up. */
const pieceBytes = 3 * 16_384;

/** Writes a request's files into its body as that is sent, so that their base64 is never in memory whole. */
export class InlineFiles {
  private readonly files: FilePart[] = [];
  private mark = "";

  get isEmpty(): boolean {
    return this.files.length === 0;
  }

  /** A data URL in which a mark stands for the bytes. */
  urlOf(file: FilePart): string {
    this.mark ||= randomUUID();
    return `data:${file.media_type};base64,${this.mark}${this.files.push(file) - 1}.`;
  }

  async stream(fields: object, options: CallOptions): Promise<{ body: Readable; length: number }> {
    const contents = await Promise.all(this.files.map((file) => bytesOf(file, options)));
    const pieces = toJson(fields)
      .split(new RegExp(`${this.mark}(\\d+)\\.`))
      .map((piece, index) => (index % 2 === 1 && contents[Number(piece)]) || piece);
    const lengthOf = (piece: string | Buffer) =>
      typeof piece === "string" ? Buffer.byteLength(piece) : Math.ceil(piece.length / 3) * 4;
    const length = pieces.reduce((sum, piece) => sum + lengthOf(piece), 0);
    return { body: Readable.from(encode(pieces), { objectMode: false }), length };
  }
}

function* encode(pieces: (string | Buffer)[]): Generator<string> {
  for (const piece of pieces) {
    if (typeof piece === "string") yield piece;
    else for (let at = 0; at < piece.length; at += pieceBytes) yield piece.toString("base64", at, at + pieceBytes);
  }
}
