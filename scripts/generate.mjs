// Writes openapi.yaml and schema.json as the built service serves them under its default settings, and docs/reference/.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { dump } from "js-yaml";
import { pino } from "pino";
import { createApp } from "#built/routes/app.js";
import { withScratchServices } from "#built/src/library/scratch-services.js";
import { readSettings } from "#built/src/service/settings/read-settings.js";
import { referencePages } from "./reference-pages.mjs";

const settings = readSettings({}, fileURLToPath(new URL(".", import.meta.url)));
const log = pino({ level: "error" });
const write = (name, text) => writeFileSync(new URL(`../${name}`, import.meta.url), text);

for (const [name, text] of Object.entries(referencePages())) write(`docs/reference/${name}`, text);

await withScratchServices(settings, log, {}, async (services) => {
  const server = await createApp(settings, services, log);
  const get = async (url) => {
    const reply = await server.inject({ url });
    if (reply.statusCode !== 200) throw new Error(`${url} answered ${reply.body}`);
    return reply.json();
  };
  // Generators read YAML 1.1, in which an unquoted `y` or `on` is a boolean. `dump` quotes those.
  const yaml = dump(await get("/openapi.json"), { lineWidth: -1, quoteStyle: "double" });
  write("openapi.yaml", `# Generated from the route schemas by \`npm run generate\`.\n${yaml}`);
  write("schema.json", `${JSON.stringify(await get("/schema.json"), null, 2)}\n`);
  await server.close();
});
