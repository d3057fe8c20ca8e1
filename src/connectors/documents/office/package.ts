import { posix } from "node:path";
import { unzipSync } from "fflate";
import { decodeText } from "../../../base/text/decode.js";
import { unpackedMeter } from "../document.js";
import { parseXml, XmlElement } from "./xml.js";

interface Archive {
  /** By name in lower case. */
  files: Map<string, Uint8Array>;
  /** Counts each parsing, since a small file can refer to one part any number of times. */
  count(size: number): void;
}

/** One XML file of an Office document, and the way to those that it refers to. */
export class Part {
  #relationships?: Record<string, string>[];

  constructor(
    private readonly archive: Archive,
    private readonly path: string,
  ) {}

  xml(take?: (element: XmlElement) => boolean): XmlElement {
    const bytes = this.archive.files.get(this.path.toLowerCase());
    if (!bytes) throw new Error(`it lacks ${this.path}`);
    this.archive.count(bytes.length);
    return parseXml(decodeText(bytes), take);
  }

  /** The parts that it refers to as a `type`, such as "styles". */
  related(type: string): Part[] {
    return this.#related((relationship) => relationship.Type?.endsWith(`/${type}`));
  }

  /** The XML of the one part of a type, which is empty where there is none. */
  relatedXml(type: string): XmlElement {
    return this.related(type)[0]?.xml() ?? new XmlElement("");
  }

  byId(id: string | undefined): Part | undefined {
    return this.#related((relationship) => relationship.Id === id)[0];
  }

  #related(isWanted: (relationship: Record<string, string>) => boolean | undefined): Part[] {
    const { dir, base } = posix.parse(this.path);
    const list = new Part(this.archive, posix.join(dir, "_rels", `${base}.rels`));
    this.#relationships ??= list.#exists() ? list.xml().children.map(({ attributes }) => attributes) : [];
    return this.#relationships
      .filter(isWanted)
      .map(({ Target = "" }) => new Part(this.archive, posix.resolve("/", dir, Target.replaceAll("\\", "/")).slice(1)))
      .filter((part) => part.#exists());
  }

  #exists(): boolean {
    return this.archive.files.has(this.path.toLowerCase());
  }
}

/** The main part. fflate writes no more than the size that the archive declares, so that is all there is to check. */
export function openPackage(bytes: Uint8Array, usualPath: string, unpackedBytes: number): Part {
  const count = unpackedMeter(unpackedBytes);
  const unzipped = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/\.(xml|rels)$/i.test(name)) return false;
      count(Math.max(size, originalSize));
      return true;
    },
  });
  const files = new Map(
    Object.entries(unzipped).map(([name, file]) => [name.replaceAll("\\", "/").toLowerCase(), file]),
  );
  const archive = { files, count: unpackedMeter(2 * unpackedBytes) };
  return new Part(archive, "").related("officeDocument")[0] ?? new Part(archive, usualPath);
}
