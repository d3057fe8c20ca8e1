import { StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { RunnableSequence } from "@langchain/core/runnables";
import { lookUpTool, models, picker } from "./langchain-parts.mjs";
import { serve } from "./serve.mjs";
import { assistant, desks, pickADesk, stages } from "./tasks.mjs";

const pipeline = RunnableSequence.from(
  stages.flatMap((stage) => [
    (input) => ({ input }),
    ChatPromptTemplate.fromTemplate(`${stage}{input}`),
    models.echo,
    new StringOutputParser(),
  ]),
);

const briefed = (system, input) => [
  { role: "system", content: system },
  { role: "user", content: input },
];

let agent;

await serve({
  pipeline: (input) => pipeline.invoke(input),

  async choice(input) {
    const { choice } = await picker.invoke(briefed(pickADesk, input));
    return (await models.echo.invoke(briefed(desks[choice], input))).text;
  },

  async chat(messages) {
    return (await models.echo.invoke([{ role: "system", content: assistant }, ...messages])).text;
  },

  async orchestrator(content) {
    // Its agents bring LangGraph with them, which the other tasks should not pay for.
    agent ??= import("langchain").then(({ createAgent }) => createAgent({ model: models.agent, tools: [lookUpTool] }));
    const { messages } = await (await agent).invoke({ messages: [{ role: "user", content }] });
    return messages.at(-1).text;
  },

  async stream(model, input, write) {
    for await (const chunk of await models[model].stream(input)) write(chunk.text);
  },
});
