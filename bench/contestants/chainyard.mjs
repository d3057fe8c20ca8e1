import { assistant, desks, lookUp, rememberedExchanges, stages } from "./tasks.mjs";

const branches = Object.entries(desks).map(([label, system]) => [label, { type: "llm", model: "echo", system }]);

const orchestrator = {
  type: "orchestrator",
  model: "agent",
  tools: {
    [lookUp.name]: {
      type: "transform",
      description: lookUp.description,
      inputs: { order: { type: "string" } },
      output: { output: "shipped-{{order}}" },
    },
  },
};

/** The same tasks as specs, by the names that they are stored under. */
export const specs = {
  pipeline: { type: "pipeline", steps: stages.map((stage) => ({ type: "llm", prompt: `${stage}{{input}}` })) },
  choice: { type: "choice", model: "picker", choices: Object.fromEntries(branches) },
  chat: { type: "llm", system: assistant, memory: { window: rememberedExchanges } },
  orchestrator,
  native: { ...orchestrator, planner: "native" },
  burst: { type: "llm", model: "burst" },
  paced: { type: "llm", model: "paced" },
  slow: { type: "llm", model: "slow" },
};
