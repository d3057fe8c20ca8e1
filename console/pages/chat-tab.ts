import type { StoredChain } from "../../schemas/chain.js";
import type { Conversation, ConversationMessage } from "../../schemas/conversation.js";
import type { Run } from "../../schemas/run.js";
import type { AskedRun } from "../../schemas/run-request.js";
import { kept } from "../api/kept.js";
import { find, get, getAll, route } from "../api/request.js";
import { startRun } from "../api/run-events.js";
import { createChatLog } from "../chat/chat-log.js";
import { createComposer, type UserMessage } from "../chat/composer.js";
import { createDiagram } from "../diagram/diagram.js";
import { createRequestFields } from "../forms/request-fields.js";
import { linkTo, noteInAddress } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { panel } from "../view/panel.js";
import { listOf, stringOf, valuesOf } from "../view/values.js";
import type { Visit } from "./page.js";

export async function chatTab(chain: StoredChain, ref: string, { query, signal }: Visit): Promise<Child> {
  let id = query.get("conversation") || undefined;
  const past = id === undefined ? undefined : await pastOf(id);
  const diagram = createDiagram(chain.spec);
  const fields = createRequestFields(chain, mainInputOf(chain));
  const formName = () => `chat:${chain.name}:${id ?? ""}`;
  const log = createChatLog({
    signal,
    retry,
    onProgress({ run, steps }) {
      if (run.chain?.version === chain.version) diagram.light(steps, run);
    },
  });

  async function send(message: UserMessage) {
    const body = { user: past?.user, ...fields.read(), ...message, conversation_id: id };
    const run = await startRun(route`/chains/${`${chain.name}@${chain.version}`}/chat`, body).catch(fields.blame);
    if (signal.aborted) return;
    id = run.conversation_id;
    noteInAddress("conversation", id);
    fields.keepAs(formName());
    log.showTurn(message, run);
    log.view.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  async function retry({ id: runId, had_effects }: Run) {
    if (had_effects && !confirm("This turn made an unsafe call, which a retry may make again. Retry it?")) return;
    const { message = "", files } = await get<AskedRun>(route`/runs/${runId}/request`);
    await send({ message, files });
  }

  const form = createComposer({
    placeholder: `Message ${chain.name}`,
    unsent: () => kept(`unsent:${formName()}`),
    userOf: () => stringOf(fields.readValid().user),
    send,
  });
  fields.keepAs(formName());
  if (past) fields.suggest({ ...past.asked, user: past.user });
  if (past) log.showPast(past.messages, past.latest);

  const inputs = panel("Sent with each message", undefined, element("div", { class: "body" }, fields.views));
  // A link to the address that is showing would do nothing.
  const anew = element("a", { class: "button small", href: `${linkTo("chains", ref, "chat")}?` }, "New conversation");
  // The log's scroll starts from its end, so it keeps up with an answer unless the person has scrolled away.
  const conversation = panel("Conversation", anew, element("div", { class: "scroller" }, log.view), form);
  return [
    element("div", { class: "columns editor" }, conversation, inputs),
    element("div", { class: "panel" }, diagram.view),
  ];
}

/** Where a message goes: `input`, or else the first required input, which the form then leaves out. */
function mainInputOf({ input_schema }: StoredChain): string | undefined {
  return Object.hasOwn(valuesOf(input_schema.properties), "input")
    ? "input"
    : stringOf(listOf(input_schema.required)[0]);
}

/** A conversation's messages, and its last run with what that was asked. */
async function pastOf(id: string) {
  const [{ user }, messages] = await Promise.all([
    get<Conversation>(route`/conversations/${id}`),
    getAll<ConversationMessage>(route`/conversations/${id}/messages`, { include: "unanswered" }),
  ]);
  const runId = messages.at(-1)?.run_id;
  if (runId === undefined) return { user, messages };
  const [latest, asked] = await Promise.all([
    find<Run>(route`/runs/${runId}`),
    find<AskedRun>(route`/runs/${runId}/request`),
  ]);
  return { user, messages, latest, asked };
}
