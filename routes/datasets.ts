import type { FastifyRequest } from "fastify";
import { z } from "zod";
import {
  casePageSchema,
  datasetPageSchema,
  datasetRefSchema,
  datasetSchema,
  storedDatasetSchema,
} from "../schemas/dataset.js";
import { valuesSchema } from "../schemas/json.js";
import type { Limits } from "../schemas/limits.js";
import { nameSchema } from "../schemas/names.js";
import { numberedPageQuerySchema, pageQuerySchema } from "../schemas/page.js";
import type { Datasets } from "../src/service/datasets/datasets.js";
import { charsetOf } from "./platform/bodies.js";
import type { Server } from "./platform/server.js";
import { readUpload, uploadMedia } from "./read-upload.js";

const path = "/v1/datasets/:ref";
const byName = z.object({ ref: nameSchema.describe("The data set's name") });
const byRef = z.object({ ref: datasetRefSchema.describe("The data set's name, or `name@version`") });
const read = { access: "read" } as const;
const upload = { access: "write", rawBody: true } as const;
const named = (operationId: string, summary: string) => ({ operationId, summary, tags: ["evaluation"] });

export function datasetRoutes(server: Server, datasets: Datasets, limits: Limits): void {
  /** The warnings are known once the rows have been read. */
  async function fileOf(request: FastifyRequest) {
    const { content, media_type } = (await readUpload(request)).file;
    const noted: { warnings?: string[] } = {};
    const warn = (message: string) => {
      noted.warnings = [...(noted.warnings ?? []), message];
    };
    return { rows: datasets.read({ bytes: content, charset: charsetOf(media_type), warn }), noted };
  }

  const list = {
    ...named("listDatasets", "List the data sets"),
    querystring: pageQuerySchema,
    response: { 200: datasetPageSchema },
  };
  server.get("/v1/datasets", { schema: list, config: read }, ({ caller, query }) =>
    datasets.list(caller.namespace, query),
  );

  const put = {
    ...named("putDataset", "Store a version of a data set"),
    description:
      "The body is the file, or a form with it: JSON Lines, a JSON list, CSV or XLSX. With a bad row, nothing is stored.",
    params: byName,
    requestMedia: uploadMedia,
    response: { 200: storedDatasetSchema, 201: storedDatasetSchema },
  };
  server.put(path, { schema: put, config: upload, bodyLimit: limits.dataset_bytes }, async (request, reply) => {
    const { rows, noted } = await fileOf(request);
    const { dataset, created } = await datasets.put(request.caller.namespace, request.params.ref, rows);
    return reply.code(created ? 201 : 200).send({ ...dataset, ...noted });
  });

  const get = { ...named("getDataset", "Describe a data set"), params: byRef, response: { 200: datasetSchema } };
  server.get(path, { schema: get, config: read }, ({ caller, params }) => datasets.get(caller.namespace, params.ref));

  const remove = {
    ...named("deleteDataset", "Delete a data set, with all of its versions"),
    params: byName,
    response: { 204: z.undefined() },
  };
  server.delete(path, { schema: remove, config: { access: "write" } }, async ({ caller, params }, reply) => {
    await datasets.remove(caller.namespace, params.ref);
    return reply.code(204).send();
  });

  const cases = {
    ...named("listCases", "List a data set's cases"),
    params: byRef,
    querystring: numberedPageQuerySchema,
    response: { 200: casePageSchema },
  };
  server.get(`${path}/cases`, { schema: cases, config: read }, ({ caller, params, query }) =>
    datasets.page(caller.namespace, params.ref, query),
  );

  const add = {
    ...named("addCases", "Add cases to a data set, as a new version"),
    description:
      "The body is one case, or several in any form that a data set takes. `{run_id, expected?}` makes a case from " +
      "a run, so this needs the scope `read` as well.",
    params: byName,
    requestMedia: { "application/json": z.array(valuesSchema) },
    response: { 201: storedDatasetSchema },
  };
  server.post(`${path}/cases`, { schema: add, config: upload }, async (request, reply) => {
    const { caller, params } = request;
    caller.require("read");
    const { rows, noted } = await fileOf(request);
    const dataset = await datasets.add(caller.namespace, params.ref, rows);
    return reply.code(201).send({ ...dataset, ...noted });
  });
}
