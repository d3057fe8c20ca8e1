/** What a provider wants back unchanged, such as a signature. Only the model that wrote it is sent it. */
export interface Opaque {
  model: string;
  data: Record<string, unknown>;
}

export interface TextPart {
  type: "text";
  text: string;
  opaque?: Opaque;
}

/** A file by reference, so that no journal or trace holds its bytes. `CallOptions.readFile` gives them. */
export interface FilePart {
  type: "file";
  /** The SHA-256 of its bytes, in hex. */
  sha256: string;
  name?: string;
  media_type: string;
}

export interface ToolCallPart {
  type: "tool_call";
  /** Never empty, and unique in its reply. */
  id: string;
  name: string;
  /** The text that the model wrote, which ought to be a JSON object. Where it wrote none, `{}`. */
  arguments: string;
  opaque?: Opaque;
}

export interface ToolResultPart {
  type: "tool_result";
  /** The `id` and the `name` of the call that it answers. */
  id: string;
  name: string;
  text: string;
  is_error?: boolean;
}

export interface ReasoningPart {
  type: "reasoning";
  text: string;
  opaque: Opaque;
}

export type ReplyPart = TextPart | ToolCallPart | ReasoningPart;

/** Content that is only text is a string, and never a list of one part: recorded calls are matched by their JSON. */
export type Message =
  | { role: "system"; content: string }
  | { role: "user"; content: string | (TextPart | FilePart)[] }
  | { role: "assistant"; content: string | ReplyPart[] }
  | { role: "tool"; content: ToolResultPart[] };

export type Part = Exclude<Message["content"], string>[number];

export function partsOf({ content }: Message): readonly Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** What a message says in words: its text and its tools' results. */
export function textOf({ content }: Message): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" || part.type === "tool_result" ? part.text : [])).join("\n\n");
}

export function filesIn(messages: Message[]): FilePart[] {
  const files: FilePart[] = [];
  for (const { role, content } of messages)
    if (role === "user" && typeof content !== "string") files.push(...content.filter((part) => part.type === "file"));
  return files;
}

/** What a part holds for this model. Another model would refuse it. */
export function opaqueFor(model: string, { opaque }: ReplyPart): Opaque["data"] | undefined {
  return opaque?.model === model ? opaque.data : undefined;
}

/** Many servers take system text only once, at the start. */
export function withOneSystemMessage(messages: Message[]): Message[] {
  if (messages.findLastIndex(({ role }) => role === "system") <= 0) return messages;
  const content = messages.flatMap((message) => (message.role === "system" ? message.content : [])).join("\n\n");
  return [{ role: "system", content }, ...messages.filter(({ role }) => role !== "system")];
}
