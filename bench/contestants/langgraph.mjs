import { Annotation, END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { lookUpTool, models, picker } from "./langchain-parts.mjs";
import { serve } from "./serve.mjs";
import { assistant, desks, pickADesk, stages } from "./tasks.mjs";

const State = Annotation.Root({ text: Annotation(), choice: Annotation() });
const system = (content) => ({ role: "system", content });
const user = (content) => ({ role: "user", content });
const answer = async (messages) => ({ text: (await models.echo.invoke(messages)).text });

const pipeline = new StateGraph(State)
  .addSequence(stages.map((stage, index) => [`stage${index}`, ({ text }) => answer(stage + text)]))
  .addEdge(START, "stage0")
  .compile();

const choice = new StateGraph(State)
  .addNode("pick", ({ text }) => picker.invoke([system(pickADesk), user(text)]))
  .addNode(Object.entries(desks).map(([label, duty]) => [label, ({ text }) => answer([system(duty), user(text)])]))
  .addEdge(START, "pick")
  .addConditionalEdges("pick", (state) => state.choice, Object.keys(desks))
  .compile();

const callerOf = (model, ...lead) =>
  new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke([...lead, ...messages])] }))
    .addEdge(START, "model");

const chat = callerOf(models.echo, system(assistant)).compile();
const streamers = Object.fromEntries(["burst", "paced", "slow"].map((id) => [id, callerOf(models[id]).compile()]));

const agent = callerOf(models.agent.bindTools([lookUpTool]))
  .addNode("tools", new ToolNode([lookUpTool]))
  .addConditionalEdges("model", toolsCondition, ["tools", END])
  .addEdge("tools", "model")
  .compile();

await serve({
  pipeline: async (text) => (await pipeline.invoke({ text })).text,
  choice: async (text) => (await choice.invoke({ text })).text,
  chat: async (messages) => (await chat.invoke({ messages })).messages.at(-1).text,
  orchestrator: async (input) => (await agent.invoke({ messages: [user(input)] })).messages.at(-1).text,

  async stream(model, input, write) {
    const chunks = await streamers[model].stream({ messages: [user(input)] }, { streamMode: "messages" });
    for await (const [chunk] of chunks) write(chunk.text);
  },
});
