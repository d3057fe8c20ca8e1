// Loading several hundred modules one by one slows the start, so the command is bundled over the compiler's output.
// Packages stay outside the bundle, and worker threads load the compiler's own files.
import { isAbsolute } from "node:path";
import { build } from "rolldown";

await build({
  input: "./cli/main.ts",
  platform: "node",
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  output: { dir: "dist/cli", chunkFileNames: "bundled/[name].js" },
});
