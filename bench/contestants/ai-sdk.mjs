import { openai } from "@ai-sdk/openai";
import { generateText, Output, stepCountIs, streamText, ToolLoopAgent, tool } from "ai";
import { z } from "zod";
import { serve } from "./serve.mjs";
import { assistant, desks, lookUp, pickADesk, stages } from "./tasks.mjs";

const models = Object.fromEntries(["echo", "picker", "burst", "paced", "slow"].map((id) => [id, openai.chat(id)]));
const pick = Output.object({ schema: z.object({ choice: z.enum(Object.keys(desks)) }) });

const agent = new ToolLoopAgent({
  model: openai.chat("agent"),
  stopWhen: stepCountIs(10),
  tools: {
    [lookUp.name]: tool({
      description: lookUp.description,
      inputSchema: z.object({ order: z.string() }),
      execute: lookUp.run,
    }),
  },
});

await serve({
  async pipeline(input) {
    let text = input;
    for (const stage of stages) ({ text } = await generateText({ model: models.echo, prompt: stage + text }));
    return text;
  },

  async choice(prompt) {
    const { output } = await generateText({ model: models.picker, system: pickADesk, prompt, output: pick });
    return (await generateText({ model: models.echo, system: desks[output.choice], prompt })).text;
  },

  async chat(messages) {
    return (await generateText({ model: models.echo, system: assistant, messages })).text;
  },

  async orchestrator(prompt) {
    return (await agent.generate({ prompt })).text;
  },

  async stream(model, prompt, write) {
    for await (const text of streamText({ model: models[model], prompt }).textStream) write(text);
  },
});
