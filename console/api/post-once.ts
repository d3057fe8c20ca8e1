import { kept, randomId } from "./kept.js";
import { bodyOf, request } from "./request.js";
import { problemOf } from "./service-error.js";

/**
 * Starts something that costs money. The request has an idempotency key, which it keeps until its reply has been read,
 * so that sending it again after a lost reply, or a reload, gives what the first one started.
 */
export async function postOnce<Reply>(
  path: string,
  body: object,
  read: (response: Response) => Promise<Reply> = bodyOf,
): Promise<Reply> {
  // Tokens are no part of what was asked, and must not be stored.
  const unanswered = kept<string>(`sent:${path}:${JSON.stringify({ ...body, tokens: undefined })}`);
  const key = unanswered.read() ?? randomId();
  unanswered.write(key);
  const response = await request("POST", path, body, { headers: { "idempotency-key": key } }).catch((error) => {
    // A run that failed is an answer too.
    if (problemOf(error).run_id !== undefined) unanswered.write(undefined);
    throw error;
  });
  const reply = await read(response);
  unanswered.write(undefined);
  return reply;
}
