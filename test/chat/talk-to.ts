import { allEvents, ok } from "../support/client.js";

/** Gives a function that opens a conversation with a chain of some spec. */
export const conversationsOn =
  (service) =>
  async (spec, first = {}) => {
    const name = await service.define(spec);
    const id = crypto.randomUUID();
    const path = `/v1/chains/${name}/chat`;
    const send = (message, more = {}, options = {}) =>
      service.send("POST", path, { message, conversation_id: id, ...first, ...more }, options);
    const read = async (rest = "") => ok(await service.send("GET", `/v1/conversations/${id}${rest}`));
    return {
      name,
      id,
      send,
      read,
      say: async (...args) => ok(await send(...args)),
      stream: (message) =>
        allEvents(service.open("POST", path, { message, conversation_id: id, response_mode: "streaming" })),
      messages: async (query = "") =>
        (await read(`/messages${query}`)).data.map(({ content, status }) =>
          status ? `${content} (${status})` : content,
        ),
    };
  };
