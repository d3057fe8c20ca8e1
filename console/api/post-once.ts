import { kept, randomId } from "./kept.js";
import { bodyOf, request } from "./request.js";

/**
 * Starts something that costs money. The request has an idempotency key, which it keeps until its reply has been read,
 * so that sending it again after a lost reply, or a reload, gives what the first one started.
 */
export async function postOnce<Reply>(
  path: string,
  body: object,
  read: (response: Response) => Promise<Reply> = bodyOf,
): Promise<Reply> {
  const unanswered = kept<string>(`sent:${path}:${JSON.stringify(body)}`);
  const key = unanswered.read() ?? randomId();
  unanswered.write(key);
  const reply = await read(await request("POST", path, body, { headers: { "idempotency-key": key } }));
  unanswered.write(undefined);
  return reply;
}
