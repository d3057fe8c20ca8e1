import PostalMime, { type Address, type Attachment } from "postal-mime";
import { ChainyardError } from "../../../base/errors.js";
import { decodeText } from "../../../base/text/decode.js";
import { type Block, type DocumentFile, heading, paragraph, type ReadContext, warnOfCharset } from "../document.js";
import { readHtml } from "./html/html.js";
import { readPlainText } from "./plain-text.js";

type ReadAttachment = (file: DocumentFile, context: ReadContext) => Promise<Block[]>;

const mailboxSeparator = /(?:^|\r?\n)From \S+ +\w{3} \w{3} +\d+ [\d:]+[^\n]*\n/;
const signatures = /^application\/((x-)?pkcs7|pgp)-signature$/;

/** A message, or each one in a mailbox: its subject, who wrote to whom, its text, and its attachments. */
export async function readEmail(
  bytes: Uint8Array,
  context: ReadContext,
  readAttachment: ReadAttachment,
): Promise<Block[]> {
  const raw = Buffer.from(bytes)
    .toString("latin1")
    .replace(/^(\xef\xbb\xbf)?\s*/, "");
  const lines = raw.includes("\n") ? raw : raw.replaceAll("\r", "\n");
  const messages = lines.startsWith("From ") ? lines.split(mailboxSeparator).filter(Boolean) : [lines];
  const blocks: Block[][] = [];
  for (const message of messages) {
    const mail = await PostalMime.parse(withKnownCharset(Buffer.from(message, "latin1"), context), {
      rfc822Attachments: true,
    });
    const sent = mail.headers.find(({ key }) => key === "date")?.value;
    const fields = { From: names(mail.from && [mail.from]), To: names(mail.to), Cc: names(mail.cc), Date: sent };
    const envelope = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
    const page = mail.html ? readHtml(mail.html, context) : [];
    blocks.push([heading(1, mail.subject || "(No subject)"), paragraph(envelope.join("\n"))]);
    blocks.push(page.length > 0 ? below(1, page) : readPlainText(mail.text ?? ""));
    for (const attachment of mail.attachments) blocks.push(await attachmentBlocks(attachment, context, readAttachment));
  }
  return blocks.flat();
}

/** A message that names no charset, or that an editor saved again as UTF-16, is decoded as any text is. */
function withKnownCharset(message: Buffer, context: ReadContext): Buffer | string {
  return /charset|binary/i.test(message.toString("latin1"))
    ? message
    : decodeText(message, undefined, warnOfCharset(context));
}

async function attachmentBlocks(attachment: Attachment, context: ReadContext, read: ReadAttachment): Promise<Block[]> {
  const { filename, mimeType, content } = attachment;
  if (signatures.test(mimeType)) return [];
  const name = filename ?? mimeType;
  const bytes = typeof content === "string" ? Buffer.from(content) : new Uint8Array(content);
  context.count(bytes.length);
  try {
    const warn: ReadContext["warn"] = (message, place) =>
      context.warn(`In the attachment ${name.slice(0, 100)}: ${message}`, place);
    const blocks = await read({ bytes, contentType: mimeType, name }, { ...context, warn });
    return [heading(2, `Attachment: ${name}`), ...below(2, blocks)];
  } catch (error) {
    if (!(error instanceof ChainyardError) || error.code === "too_large") throw error;
    context.warn("These attachments could not be read", name);
    return [];
  }
}

/** The blocks as part of a section of the message, which has no pages. */
function below(level: number, blocks: Block[]): Block[] {
  return blocks.map(({ page: _, ...block }) =>
    block.kind === "heading" ? heading(Math.min(block.level + level, 6), block.text) : block,
  );
}

function names(addresses: Address[] | undefined): string {
  const nameOf = ({ name, address, group }: Address) =>
    group ? `${name}: ${names(group)}` : name ? `${name} <${address}>` : address;
  return (addresses ?? []).map(nameOf).join(", ");
}
