import type { ConversationMessage } from "../../schemas/conversation.js";
import type { Run } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { FollowedRun } from "../api/followed-run.js";
import { get, getAll, route } from "../api/request.js";
import { feedbackBar } from "../feedback/feedback-bar.js";
import { fileChip } from "../forms/file-picker.js";
import { createCitedAnswer } from "../run/citations.js";
import { outcomeOf } from "../run/outcome.js";
import { linkTo } from "../view/address.js";
import { type Child, createOutlet, element, fill } from "../view/dom.js";
import { statusBadge } from "../view/icons.js";
import { attempt } from "../view/problem.js";
import type { UserMessage } from "./composer.js";
import { createToolCalls } from "./tool-calls.js";

export interface ChatLog {
  view: HTMLElement;
  /** Shows the messages so far. `latest` is the conversation's last run. */
  showPast(messages: ConversationMessage[], latest: Run | undefined): void;
  /** Shows a message that has just been sent, and the run that answers it. */
  showTurn(message: UserMessage, run: Run): void;
}

interface ChatLogOptions {
  signal: AbortSignal;
  /** Is told of each change of the latest run. */
  onProgress(followed: FollowedRun): void;
  /** Sends again what a run that failed was asked. */
  retry(run: Run): Promise<void>;
}

export function createChatLog({ signal, onProgress, retry }: ChatLogOptions): ChatLog {
  const view = element("div", { class: "chat", role: "log", "aria-label": "Messages", tabindex: 0 });
  let live: { followed: FollowedRun; freeze(): void; again: HTMLElement } | undefined;

  function sayAsUser({ message, files = [] }: UserMessage) {
    const attached = element(
      "div",
      { class: "outlet files" },
      files.map((file) => fileChip(file)),
    );
    view.append(element("div", { class: "said user" }, message, attached));
  }

  function sayAsAssistant(runId: string, ...content: Child[]): HTMLElement {
    const body = element("div", { class: "outcome" }, content);
    view.append(element("div", { class: "said" }, body, element("a", { href: linkTo("runs", runId) }, "Trace")));
    return body;
  }

  /** An earlier answer. Its tools and passages are in its trace, which may have expired, and then it goes without. */
  function answered(text: string, runId: string, isRunsLast: boolean) {
    const [answer, tools] = [createCitedAnswer(), createToolCalls()];
    answer.show(text, []);
    const body = sayAsAssistant(runId, tools.view, answer.view);
    if (!isRunsLast) return;
    whenInView(body, async () => {
      const steps = await getAll<Step>(route`/runs/${runId}/steps`).catch(() => []);
      answer.show(text, steps);
      tools.show(steps);
      const run = await get<Run>(route`/runs/${runId}`).catch(() => undefined);
      if (run?.status === "succeeded") body.append(feedbackBar(runId, run.feedback));
    });
  }

  function unanswered(runId: string, status: string) {
    const body = sayAsAssistant(runId, element("div", {}, statusBadge(status)));
    whenInView(body, async () => {
      const run = await get<Run>(route`/runs/${runId}`).catch(() => undefined);
      if (run) fill(body, outcomeOf(new FollowedRun(run, signal), { isInChat: true }));
    });
  }

  function follow(run: Run) {
    const turn = new AbortController();
    const followed = new FollowedRun(run, AbortSignal.any([signal, turn.signal]));
    const tools = createToolCalls();
    const outlet = createOutlet();
    const again = element(
      "button",
      { class: "small", click: () => attempt(outlet, () => retry(followed.run)) },
      "Retry",
    );
    const body = sayAsAssistant(run.id, tools.view, outcomeOf(followed, { isInChat: true }), again, outlet);
    let question = "";
    // A reply sets the same run going, which then answers in a turn of its own.
    const freeze = () => {
      turn.abort();
      fill(body, element("p", { class: "answer" }, question));
    };
    live = { followed, freeze, again };
    followed.watch(() => {
      const { status, text = "" } = followed.run;
      if (status === "waiting") question = text;
      again.hidden = status !== "failed" && status !== "cancelled";
      tools.show(followed.steps);
      if (followed === live?.followed) onProgress(followed);
    });
  }

  return {
    view,
    showPast(messages, latest) {
      const isOpen = (runId: string) => runId === latest?.id && latest.status !== "succeeded";
      for (const [index, { role, content, files, run_id, status }] of messages.entries()) {
        const isRunsLast = messages[index + 1]?.run_id !== run_id;
        if (role === "user") sayAsUser({ message: content, files });
        else if (!(isOpen(run_id) && isRunsLast && latest?.text === content)) answered(content, run_id, isRunsLast);
        if (status !== undefined && run_id !== latest?.id) unanswered(run_id, status);
      }
      if (latest && (isOpen(latest.id) || messages.at(-1)?.status !== undefined)) follow(latest);
    },
    showTurn(message, run) {
      if (live?.followed.run.id === run.id) live.freeze();
      live?.again.remove();
      sayAsUser(message);
      follow(run);
    },
  };
}

function whenInView(part: Element, load: () => Promise<void>): void {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    void load();
  });
  observer.observe(part);
}
