import type { ConversationMessage } from "../../../schemas/conversation.js";
import { pageBytes } from "../../../schemas/page.js";
import { timeOf } from "../store/time-ids.js";
import { readRequest, readTrace } from "./read-run.js";
import { runOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import { messagesTo } from "./turns.js";

/** A user who tries again and again would otherwise fill any page. */
const mostUnanswered = 100;

/** The user's messages that got no answer, from the runs with ids in a range, oldest first. The latest are kept. */
export async function unansweredMessages(
  deps: RunDeps,
  namespace: string,
  conversation: string,
  range: { from: string | undefined; before: string | undefined },
): Promise<ConversationMessage[]> {
  const found: ConversationMessage[] = [];
  let room = pageBytes / 2;
  for (const id of await deps.conversations.unsuccessfulRuns(namespace, conversation, range, mostUnanswered)) {
    const row = room > 0 && (await deps.runs.whole(id));
    if (!row || (await runOf(row)).store === false) continue;
    const request = await readRequest(deps, row);
    const said = messagesTo(request, row.answers > 0 ? (await readTrace(deps, row)).entries : []);
    const { input: content, files } = said[await deps.conversations.turnsOfRun(namespace, conversation, id)] ?? {};
    if (content === undefined) continue;
    room -= content.length;
    found.unshift({
      role: "user",
      content,
      files,
      run_id: id,
      status: row.status,
      created_at: new Date(timeOf(id)).toISOString(),
    });
  }
  return found;
}
