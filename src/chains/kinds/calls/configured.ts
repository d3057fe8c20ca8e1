import { didYouMean } from "../../../base/text/suggest.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { anything } from "../../compiler/output-shape.js";
import { tokenPrefix } from "../../compiler/tokens.js";

const sections = {
  credential: { section: "credentials", code: "unknown_credential" },
  command: { section: "commands", code: "unknown_command" },
  server: { section: "mcp_servers", code: "unknown_mcp_server" },
} as const;

/** Whether the operator offers what a field names. What only other namespaces may use looks as if it did not exist. */
export function checkConfigured(field: keyof typeof sections, name: string, compiler: CompileContext): boolean {
  const { namespace, settings } = compiler.environment;
  const { section, code } = sections[field];
  const offered = Object.entries<{ namespaces: string[] }>(settings[section])
    .filter(([, { namespaces }]) => namespaces.includes(namespace))
    .map(([known]) => known);
  if (offered.includes(name)) return true;
  const hint = didYouMean(name, offered) || " The operator can add it in chainyard.yaml.";
  compiler.error(
    field,
    code,
    `is "${name}", which is not among the ${section} of the namespace "${namespace}".${hint}`,
  );
  return false;
}

export interface CredentialUse {
  name: string;
  /** Unknown where the credential is, which has then been reported. */
  origin: string | undefined;
}

export function checkCredential(name: string | undefined, compiler: CompileContext): CredentialUse | undefined {
  if (name === undefined) return undefined;
  const isOffered = checkConfigured("credential", name, compiler);
  const credential = isOffered ? compiler.environment.settings.credentials[name] : undefined;
  if (credential?.bearer === "caller") {
    const readers = [{ pointer: compiler.at("credential") }];
    compiler.require(new Map([[tokenPrefix + name, { presence: "always", schema: anything, readers }]]));
  }
  return { name, origin: credential?.origin };
}
