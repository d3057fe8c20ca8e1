import { redacted } from "./redactor.js";

type Headers = Record<string, string>;

const alwaysSecret = /^((proxy-)?authorization|(set-)?cookie)$/;
/** These say how to answer, and their values are everywhere in an answer. */
const negotiating = /^(accept|content-|user-agent$)|version/;
/** Something shorter, such as a customer's number, turns up in other data by chance. */
const shortestEcho = 8;

export function isSecretHeader(name: string, pinned: readonly string[] = []): boolean {
  return alwaysSecret.test(name) || pinned.includes(name);
}

/** Headers as they may be shown. Their names, and those of the ones that a spec has pinned, are in lower case. */
export function withoutSecrets(headers: Headers, pinned: readonly string[] = []): Headers {
  const shown = Object.entries(headers).map(([name, value]) => [name, isSecretHeader(name, pinned) ? redacted : value]);
  return Object.fromEntries(shown);
}

/** The secrets in these headers that are removed wherever else they turn up. */
export function secretsOf(headers: Headers, pinned: readonly string[] = []): string[] {
  return Object.entries(headers)
    .filter(([name]) => isSecretHeader(name, pinned) && !negotiating.test(name))
    .flatMap(([name, value]) => (name.endsWith("cookie") ? cookieValues(name, value) : [value]))
    .filter((value) => value.replace(/^\S+ +(?=\S+$)/, "").length >= shortestEcho);
}

/** In `Set-Cookie` what follows a semicolon is an attribute, and a comma starts the next cookie. */
function cookieValues(name: string, header: string): string[] {
  const pairs = name === "cookie" ? header.split(";") : header.split(",").map((one) => one.split(";", 1)[0] ?? "");
  return pairs.filter((pair) => pair.includes("=")).map((pair) => pair.slice(pair.indexOf("=") + 1).trim());
}
