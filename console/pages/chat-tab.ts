import type { StoredChain } from "../../schemas/chain.js";
import type { Conversation, ConversationMessage } from "../../schemas/conversation.js";
import type { Page } from "../../schemas/page.js";
import type { Run } from "../../schemas/run.js";
import { FollowedRun } from "../api/followed-run.js";
import { get, getAll, route } from "../api/request.js";
import { startRun } from "../api/run-events.js";
import { createDiagram } from "../diagram/diagram.js";
import { actions, createForm } from "../forms/form.js";
import { createRequestFields } from "../forms/request-fields.js";
import { outcomeOf } from "../run/outcome.js";
import { linkTo, noteInAddress } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { formatTime, shortId } from "../view/format.js";
import { panel } from "../view/panel.js";
import { listOf, stringOf, valuesOf } from "../view/values.js";
import type { Visit } from "./page.js";

export async function chatTab(chain: StoredChain, here: string, { query, signal }: Visit): Promise<Child> {
  let id = query.get("conversation") || undefined;
  const [earlier, past] = await Promise.all([
    conversationsOf(chain.name, here, id),
    id === undefined ? undefined : pastOf(id),
  ]);
  const diagram = createDiagram(chain.spec);
  const fields = createRequestFields(chain, mainInputOf(chain));
  const log = element("div", { class: "chat", role: "log", "aria-label": "Messages", tabindex: 0 });
  const message = element("textarea", { rows: 1, "aria-label": "Message", placeholder: `Message ${chain.name}` });
  let latest: FollowedRun | undefined;

  function say(role: string, content: Child, runId?: string) {
    const trace = runId && element("a", { href: linkTo("runs", runId) }, "Trace");
    log.append(element("div", { class: role === "user" ? "said user" : "said" }, content, trace));
  }

  function answerWith(run: Run) {
    const followed = new FollowedRun(run, signal);
    latest = followed;
    say("assistant", outcomeOf(followed), run.id);
    followed.watch(() => {
      if (followed === latest && run.chain?.version === chain.version) diagram.light(followed.steps);
    });
  }

  async function submit() {
    const text = message.value;
    if (text.trim() === "") return;
    const body = { user: past?.user, ...fields.read(), message: text, conversation_id: id };
    const run = await startRun(route`/chains/${`${chain.name}@${chain.version}`}/chat`, body).catch(fields.blame);
    if (signal.aborted) return;
    id = run.conversation_id;
    noteInAddress("conversation", id);
    if (message.value === text) message.value = "";
    say("user", text);
    answerWith(run);
  }

  const form = createForm(submit, element("div", { class: "composer" }, message, actions("Send")));
  message.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  for (const { role, content, run_id } of past?.messages ?? []) {
    if (role === "user") say(role, content);
    else say(role, element("p", { class: "answer" }, content), run_id);
  }
  if (past?.unfinished) answerWith(past.unfinished);

  const inputs = panel("Sent with each message", undefined, element("div", { class: "body" }, fields.views));
  // The log's scroll starts from its end, so it keeps up with an answer unless the person has scrolled away.
  const conversation = panel("Conversation", earlier, element("div", { class: "scroller" }, log), form);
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

/** A conversation's messages, and its last run if that is still under way, since it has written none yet. */
async function pastOf(id: string) {
  const [{ user }, messages, runs] = await Promise.all([
    get<Conversation>(route`/conversations/${id}`),
    getAll<ConversationMessage>(route`/conversations/${id}/messages`),
    get<Page<Run>>(route`/runs?limit=1&conversation_id=${id}`),
  ]);
  return { user, messages, unfinished: runs.data.find((run) => !messages.some(({ run_id }) => run_id === run.id)) };
}

async function conversationsOf(name: string, here: string, current: string | undefined): Promise<Child> {
  const { data } = await get<Page<Conversation>>(route`/conversations?limit=20&chain=${name}`);
  const options = data.map(({ id, updated_at }) =>
    element("option", { value: id, selected: id === current }, `${formatTime(updated_at)} · ${shortId(id)}`),
  );
  const change = (): void => location.assign(`${here}?${new URLSearchParams({ conversation: select.value })}`);
  const select = element(
    "select",
    { "aria-label": "Earlier conversations", change },
    element("option", { value: "" }, "Earlier…"),
    options,
  );
  return element(
    "div",
    { class: "actions" },
    data.length > 0 && select,
    element("a", { class: "button small", href: `${here}?` }, "New conversation"),
  );
}
