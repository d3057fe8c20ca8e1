import { randomUUID } from "node:crypto";
import { pdf } from "../documents/files.js";
import { ok } from "../support/client.js";

const pixel = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==",
  "base64",
);

/** A PNG whose bytes no other has. */
export const photo = () => Buffer.concat([pixel, Buffer.from(randomUUID())]);

export const pdfOf = (...lines) => Buffer.from(pdf([lines]));

export const inline = (bytes, name = undefined) => ({ name, data: Buffer.from(bytes).toString("base64") });

export const upload = async (client, bytes, query = "", type = "application/octet-stream") =>
  ok(await client.send("POST", `/v1/files${query}`, Buffer.from(bytes), { headers: { "content-type": type } }));

export async function sendForm(client, path, fields, method = "POST") {
  const form = new FormData();
  for (const [name, value] of Object.entries<string | File>(fields)) form.set(name, value);
  const encoded = new Response(form);
  const headers = { "content-type": encoded.headers.get("content-type") };
  return client.send(method, path, Buffer.from(await encoded.arrayBuffer()), { headers });
}

/** The images that a model call was sent, as bytes. */
export const imagesIn = ({ body }) =>
  body.messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap((part) => (part.image_url ? [Buffer.from(part.image_url.url.split(",")[1], "base64")] : []));

export const sent = ({ body }) => JSON.stringify(body.messages);

/** Whether the namespace still has this content: a run may name it by its digest for as long as it does. */
export async function isStored(client, { sha256, media_type }) {
  const chain = { type: "transform", inputs: { scan: { type: "file" } }, output: { output: "{{scan.bytes}}" } };
  const { status, body } = await client.run(chain, { scan: { sha256, media_type } });
  if (status === 200) await client.send("DELETE", `/v1/runs/${body.id}`);
  return status === 200;
}

export const models = { scripted: {}, blind: { id: "blind", accepts: [] }, reader: { id: "reader", accepts: ["pdf"] } };
