import { expect, test } from "vitest";
import { pageBytes } from "../../schemas/page.js";
import { gives, ok } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const large = (mark, length = 900_000) => `${mark} `.padEnd(length, "x");
const six = [0, 1, 2, 3, 4, 5];

/** Every item of a list, whose pages must be several, and each within the bound unless it has one item. */
async function readAll(path) {
  const pages = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const reply = await service.send("GET", `${path}${cursor && `&cursor=${cursor}`}`);
    if (ok(reply).data.length > 1) expect(reply.text.length).toBeLessThan(pageBytes * 1.01);
    pages.push(reply.body.data);
    cursor = reply.body.next_cursor;
  }
  expect(pages.length).toBeGreaterThan(1);
  return pages.flat();
}

test("large runs and messages come in pages of bounded size, which hold them all in order", async () => {
  const name = await service.define(gives({ output: "{{input}}" }));
  for (const turn of six) ok(await service.chat(name, large(turn), { conversation_id: "long" }));
  const runs = await readAll(`/v1/runs?chain=${name}`);
  expect(runs.map(({ text }) => Number(text[0]))).toEqual(six.toReversed());
  const messages = await readAll("/v1/conversations/long/messages?limit=1000");
  expect(messages.map(({ content }) => Number(content[0]))).toEqual(six.flatMap((turn) => [turn, turn]));
});

test("a run that is larger than a page has one to itself", async () => {
  const name = await service.define(gives({ output: "{{input}}" }));
  for (const input of ["small", large("large", pageBytes * 0.6), "small"]) ok(await service.run(name, { input }));
  expect((await readAll(`/v1/runs?chain=${name}`)).map(({ text }) => text.slice(0, 5))).toEqual([
    "small",
    "large",
    "small",
  ]);
});

test("so do large steps", async () => {
  const steps = six.map(() => gives({ output: "{{input}}" }));
  const { id } = ok(await service.run({ type: "pipeline", steps }, { input: large("step", 500_000) }));
  const paths = (await readAll(`/v1/runs/${id}/steps?limit=1000`)).map(({ path }) => path);
  expect(paths).toEqual(["/", ...six.map((index) => `/${index}`)]);
});

test("so do the versions of a chain with a long description", async () => {
  for (const version of six)
    await service.define(gives({ output: "{{input}}" }, { description: large(version) }), "wide");
  expect((await readAll("/v1/chains/wide/versions?limit=100")).map(({ version }) => version)).toEqual([
    6, 5, 4, 3, 2, 1,
  ]);
});
