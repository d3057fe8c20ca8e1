import type { Kinds } from "../compiler/compile-chain.js";
import { api } from "./api/api.js";
import { approval } from "./approval.js";
import { ask } from "./ask.js";
import { choice } from "./choice/choice.js";
import { code } from "./code.js";
import { command } from "./command.js";
import { comparison } from "./comparison/comparison.js";
import { fail } from "./fail.js";
import { fetchText } from "./fetch.js";
import { http } from "./http.js";
import { llm } from "./llm.js";
import { loop } from "./loop.js";
import { map } from "./map.js";
import { mcp } from "./mcp.js";
import { orchestrator } from "./orchestrator/orchestrator.js";
import { parallel } from "./parallel.js";
import { pipeline } from "./pipeline.js";
import { read } from "./read.js";
import { ref } from "./ref.js";
import { retrievalQa } from "./retrieval-qa.js";
import { retrieve } from "./retrieve.js";
import { transform } from "./transform.js";

export const kinds: Kinds = {
  llm,
  transform,
  pipeline,
  choice,
  comparison,
  api,
  retrieve,
  retrieval_qa: retrievalQa,
  orchestrator,
  http,
  fetch: fetchText,
  read,
  code,
  command,
  mcp,
  parallel,
  map,
  loop,
  fail,
  approval,
  ask,
  ref,
};
