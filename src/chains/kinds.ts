import type { Kinds } from "../checker/compile-chain.js";
import { approval } from "./approval.js";
import { choice } from "./choice/choice.js";
import { comparison } from "./comparison/comparison.js";
import { fail } from "./fail.js";
import { llm } from "./llm.js";
import { loop } from "./loop.js";
import { map } from "./map.js";
import { parallel } from "./parallel.js";
import { pipeline } from "./pipeline.js";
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
  retrieve,
  retrieval_qa: retrievalQa,
  parallel,
  map,
  loop,
  fail,
  approval,
  ref,
};
