import { createRequire } from "node:module";
import { Command } from "commander";

export async function runProgram(argv: string[]): Promise<void> {
  const { version, description } = createRequire(import.meta.url)("#package.json");
  const program = new Command("chainyard").description(description).version(version);
  program
    .command("serve")
    .description("start the service")
    .option("--load <folder>", "first store the folder's specs whose names are not taken")
    .action(async (options) => (await import("./serve.js")).serve(options));
  await program.parseAsync(argv);
}
