// Loading several hundred modules one by one slows the start, so the command is bundled over the compiler's output.
// Worker threads load the compiler's own files.
import { cpSync } from "node:fs";
import { isAbsolute } from "node:path";
import { build } from "rolldown";
import { withStableSpreads } from "./stable-spreads.mjs";

/** Each is dozens of small modules, most of them unused. All other packages stay outside the bundle. */
const bundled = ["zod", "uuid"];

/** It comes last, since the removal of dead code would take the rewriting back. */
function rewriteSpreads(_, bundle) {
  for (const chunk of Object.values(bundle)) chunk.code = withStableSpreads(chunk.code);
}

await build({
  input: "./cli/main.ts",
  platform: "node",
  external: (id) => !id.startsWith(".") && !isAbsolute(id) && !bundled.includes(id),
  plugins: [{ name: "stable-spreads", generateBundle: rewriteSpreads }],
  output: { dir: "dist/cli", chunkFileNames: "bundled/[name].js", comments: false },
});

// The character maps are all that the service needs of pdfjs-dist, which is thirty times their size.
cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });
