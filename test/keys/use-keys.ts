import { clientOf, gives, ok } from "../support/client.js";
import { useService } from "../support/service.js";

export const ownerKey = "owner-key-0123456789";
export const bearer = (key) => ({ authorization: `Bearer ${key}` });
export const echo = gives({ output: "{{input}}" });

/** A service whose own client has every right. `holder(fields)` makes a key, and gives a client that sends it. */
export function useKeys(configure = (_) => ({})) {
  const service = useService((world) => {
    const { env, file } = configure(world);
    return { env: { CHAINYARD_API_KEY: ownerKey, ...env }, file, headers: bearer(ownerKey) };
  });
  service.as = (key) =>
    clientOf(
      () => service.running.url,
      () => bearer(key),
    );
  service.holder = async (fields = {}, maker = service) => {
    const made = ok(await maker.send("POST", "/v1/keys", fields));
    return { ...service.as(made.key), ...made };
  };
  return service;
}
