import type { Values } from "../../../../schemas/json.js";
import { messageOf } from "../../../base/errors.js";
import { parseHttpUrl, percentEncode, refusal } from "../../../connectors/http/request.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import { literalPrefix } from "../../expressions/template.js";
import type { CredentialUse } from "./configured.js";

/** Marks where an empty value was inserted. Any NUL in a value is encoded, so it cannot be forged. */
const nothing = "\0";

interface UrlOptions {
  credential?: CredentialUse;
  /** `/orders/{{id}}` with an empty id names all the orders, which only a plain read may do. */
  mayBeEmpty: boolean;
}

export function hasLiteralOrigin(source: string): boolean {
  return /^https?:\/\/[^/?#]+[/?#]/i.test(source.includes("{{") ? literalPrefix(source) : `${source}/`);
}

/** A URL whose origin is literal, or the credential's, and whose placeholders cannot leave their place. */
export function compileUrl(
  written: string,
  field: string,
  compiler: CompileContext,
  { credential, mayBeEmpty }: UrlOptions,
): (inputs: Values, context: Context) => URL {
  const source = written.trim();
  const isRelative = credential !== undefined && !/^[a-z][a-z\d+.-]*:/i.test(source);
  const origin = isRelative ? `${credential.origin ?? "https://unknown"}${source.startsWith("/") ? "" : "/"}` : "";
  const template = compiler.text(source, field, { encode: (text) => percentEncode(text) || nothing });
  checkOrigin(origin + source, field, compiler, credential);

  return (inputs, context) => {
    const text = template.render(inputs, context);
    for (const segment of segmentsOf(text)) {
      const filled = segment.replaceAll(nothing, "");
      if (isDots(filled)) throw refusal(`A value in ${compiler.at(field)} makes the path segment "${filled}".`);
      if (!mayBeEmpty && filled === "" && segment !== "") {
        throw refusal(`A value in ${compiler.at(field)} leaves a path segment empty.`);
      }
    }
    return parseHttpUrl(origin + text.replaceAll(nothing, ""));
  };
}

function checkOrigin(
  source: string,
  field: string,
  compiler: CompileContext,
  credential: CredentialUse | undefined,
): void {
  const complain = (complaint: string) => compiler.error(field, "invalid_field", complaint);
  try {
    if (!hasLiteralOrigin(source)) {
      complain('must start with a literal origin, as in "https://api.example.com/", or be a path with a credential.');
    } else if (segmentsOf(source).some(isDots)) complain('has a "." or ".." segment. Write the path without it.');
    else checkSameOrigin(parseHttpUrl(literalPrefix(source)).origin, field, compiler, credential);
  } catch (error) {
    complain(`cannot be used. ${messageOf(error)}`);
  }
}

export function checkSameOrigin(
  origin: string,
  field: string,
  compiler: CompileContext,
  credential: CredentialUse | undefined,
): void {
  if (credential?.origin === undefined || credential.origin === origin) return;
  const complaint = `is at ${origin}, but the credential "${credential.name}" goes only to ${credential.origin}.`;
  compiler.error(field, "request_not_allowed", complaint);
}

function segmentsOf(url: string): string[] {
  return (url.split(/[?#]/, 1)[0] ?? "").split(/[/\\]/);
}

export function isDots(segment: string): boolean {
  return /^(\.|%2e){1,2}$/i.test(segment);
}
