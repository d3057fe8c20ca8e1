import { existsSync, readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { useService } from "../support/service.js";

const root = new URL("../../", import.meta.url);
const pages = ["README.md", ...readdirSync(new URL("docs", root), { recursive: true }).map((file) => `docs/${file}`)]
  .filter((file) => file.endsWith(".md"))
  .map((file) => ({ file, url: new URL(file, root), text: readFileSync(new URL(file, root), "utf8") }));

const service = useService();
const outsideCode = (text) => text.replace(/^```[\s\S]*?^```/gm, "");

function anchorsOf(url) {
  const headings = outsideCode(readFileSync(url, "utf8")).match(/^#+ .*/gm) ?? [];
  const anchorOf = (heading) =>
    heading
      .replace(/^#+ /, "")
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  return headings.map((heading) => `#${anchorOf(heading)}`);
}

test("every link between pages and files leads somewhere", () => {
  const broken = pages.flatMap(({ file, url, text }) =>
    Array.from(outsideCode(text).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g), ([, link]) => ({
      link,
      target: new URL(link, url),
    }))
      .filter(({ target }) => !existsSync(target) || (target.hash !== "" && !anchorsOf(target).includes(target.hash)))
      .map(({ link }) => `${file}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("every spec that a page shows passes the check, but for what must be configured or stored first", async () => {
  const specs = pages.flatMap(({ file, text }) =>
    Array.from(text.matchAll(/^```yaml\n([\s\S]*?)^```/gm), ([, source]) => ({ file, source })).filter(({ source }) =>
      /^type:/m.test(source),
    ),
  );
  expect(specs.length).toBeGreaterThan(10);
  for (const { file, source } of specs) {
    const { errors } = await service.check(load(source));
    const wrong = errors.filter(({ code }) => !/^unknown_(credential|command|mcp_server|ref|dataset)$/.test(code));
    expect(wrong, `${file}\n${source}`).toEqual([]);
  }
});
