import type { ImportArcadia, ImportDeps } from "./arcadia-import.js";

/** Loads the importer at its first use. Imports take turns, since each builds on the objects that the last has left. */
export function arcadiaImporter(options: ImportDeps): ImportArcadia {
  let last: Promise<unknown> = Promise.resolve();
  return (text, namespaceFor) => {
    const imported = last.then(async () =>
      (await import("./arcadia-import.js")).importManifests(options, text, namespaceFor),
    );
    last = imported.catch(() => {});
    return imported;
  };
}
