// How far a run with a 20 MB file raises the service's peak memory, from the upload to the model's answer.
import { randomBytes } from "node:crypto";
import { prepareContestant, startModel, stores } from "./harness/contestants.mjs";
import { judge, report } from "./harness/report.mjs";

const size = 20e6;
const chain = { type: "llm", model: "brief", prompt: "Describe it.", attachments: ["{{scan}}"] };

/** As far as its first and last bytes show, a PNG. No store can compress it. */
const photoOf = (bytes) => Buffer.concat([Buffer.from("\x89PNG", "latin1"), randomBytes(bytes), Buffer.from("IEND")]);

const ways = {
  async uploaded(server, photo) {
    const { id } = await server.send("POST", "/v1/files", photo, "image/png");
    return { file_id: id };
  },
  async "uploaded as a form"(server, photo) {
    const form = new FormData();
    form.set("file", new Blob([photo]), "photo.png");
    const encoded = new Response(form);
    const type = encoded.headers.get("content-type");
    return { file_id: (await server.send("POST", "/v1/files", Buffer.from(await encoded.arrayBuffer()), type)).id };
  },
};

/** A small file goes first, so that what is loaded on first use does not count. */
async function growthBy(contestant, give) {
  const server = await contestant.start();
  const run = async (bytes) =>
    server.send("POST", "/v1/runs", { chain, inputs: { scan: await give(server, photoOf(bytes)) } });
  await run(1000);
  const before = server.residentBytes();
  await run(size);
  const growth = server.peakBytes() - before;
  await server.stop();
  return growth / size;
}

export default async function files({ contestants, rounds }) {
  const model = await startModel();
  const results = {};
  for (const name of contestants.filter((each) => stores.includes(each))) {
    const contestant = await prepareContestant(name, model);
    results[name] = {};
    for (const [way, give] of Object.entries(ways)) {
      const growths = [];
      for (let round = 0; round < rounds; round++) growths.push(await growthBy(contestant, give));
      results[name][`${way}: peak memory over the file's size`] = growths;
    }
  }
  report("files", results);
  for (const [name, figures] of Object.entries(results))
    for (const [figure, growths] of Object.entries(figures)) judge(`${name}, ${figure}`, growths, { atMost: 5 });
  await model.stop();
}
