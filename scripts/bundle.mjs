// Loading several hundred modules one by one slows the start, so the command is bundled over the compiler's output.
// Packages stay outside the bundle, and worker threads load the compiler's own files.
import { cpSync } from "node:fs";
import { isAbsolute } from "node:path";
import { build } from "rolldown";

await build({
  input: "./cli/main.ts",
  platform: "node",
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  output: { dir: "dist/cli", chunkFileNames: "bundled/[name].js" },
});

// The character maps are all that the service needs of pdfjs-dist, which is thirty times their size.
cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });
