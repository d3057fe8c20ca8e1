import type { Conversation } from "../../schemas/conversation.js";
import { route } from "../api/request.js";
import { withQuery } from "../view/address.js";
import { type Child, element } from "../view/dom.js";
import { formatTime, shortId } from "../view/format.js";
import { searchedTable } from "../view/paged-table.js";
import type { Column } from "../view/table.js";

/** A chain's conversations, newest first. Each leads to `chat`, where it goes on. */
export function conversationsTab(name: string, chat: string): Promise<Child> {
  const opening = ({ id, first_message }: Conversation) =>
    element("a", { href: withQuery(chat, { conversation: id }) }, first_message?.trim() || shortId(id));
  const columns: Column<Conversation>[] = [
    { title: "First message", cell: opening, style: "wide" },
    { title: "User", cell: ({ user }) => user, style: "minor" },
    { title: "Last message", cell: ({ updated_at }) => formatTime(updated_at), style: "number minor" },
  ];
  return searchedTable("Search conversations", { path: route`/conversations`, query: { chain: name } }, columns, [
    "This chain has had no conversation yet. ",
    element("a", { href: chat }, "Start one"),
    ".",
  ]);
}
