import { pointerTo } from "../../../schemas/json.js";
import type { Tokens } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Chain } from "./chain.js";

/** The caller's token for a credential is a requirement, under this and the credential's name. No template can read it. */
export const tokenPrefix = "run.tokens.";

/** Refuses a run that lacks a token which every path needs. */
export function admitTokens({ requirements }: Chain, tokens: Tokens = {}): void {
  for (const [key, { presence }] of requirements) {
    if (presence !== "always" || !key.startsWith(tokenPrefix)) continue;
    const name = key.slice(tokenPrefix.length);
    if (Object.hasOwn(tokens, name)) continue;
    const misspelt = Object.keys(tokens).find((given) => didYouMean(given, [name]));
    const hint = misspelt === undefined ? "" : ` Was "${misspelt}" meant to be it?`;
    const message = `The credential "${name}" is the caller's own, so the request needs its token in "tokens".${hint}`;
    throw new ChainyardError("missing_input", message, {
      errors: [{ path: pointerTo("/tokens", name), code: "missing_input", message }],
    });
  }
}

/** Those of the tokens that a chain may use, so that no other is kept. */
export function tokensFor({ requirements }: Chain, tokens: Tokens | undefined): Tokens | undefined {
  const used = Object.entries(tokens ?? {}).filter(([name]) => requirements.has(tokenPrefix + name));
  return used.length > 0 ? Object.fromEntries(used) : undefined;
}
