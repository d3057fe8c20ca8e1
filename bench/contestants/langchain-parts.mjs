// The models and the tool that LangChain.js and LangGraph.js share.
import { tool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import { desks, lookUp } from "./tasks.mjs";

export const models = Object.fromEntries(
  ["echo", "picker", "agent", "burst", "paced", "slow"].map((model) => [model, new ChatOpenAI({ model })]),
);

export const picker = models.picker.withStructuredOutput(z.object({ choice: z.enum(Object.keys(desks)) }));

export const lookUpTool = tool(lookUp.run, {
  name: lookUp.name,
  description: lookUp.description,
  schema: z.object({ order: z.string() }),
});
