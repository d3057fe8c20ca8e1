import type { ImportArcadia, ImportParts } from "./arcadia-import.js";

/** Loads the importer at its first use. Imports take turns, since each builds on the objects that the last has left. */
export function arcadiaImporter(parts: ImportParts): ImportArcadia {
  let last: Promise<unknown> = Promise.resolve();
  return (text, namespaceFor) => {
    const imported = last.then(async () =>
      (await import("./arcadia-import.js")).importManifests(parts, text, namespaceFor),
    );
    last = imported.catch(() => {});
    return imported;
  };
}
