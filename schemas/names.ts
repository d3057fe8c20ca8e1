import { z } from "zod";

const name = "[A-Za-z0-9][A-Za-z0-9._-]{0,127}";
const alias = "[A-Za-z][A-Za-z0-9._-]{0,63}";

/** The name of a chain, a knowledge base or a namespace. */
export const nameSchema = z
  .string()
  .regex(
    new RegExp(`^${name}$`),
    "must be 1 to 128 letters, digits, dots, dashes or underscores, starting with a letter or digit",
  );

export const aliasSchema = z
  .string()
  .regex(
    new RegExp(`^${alias}$`),
    "must be 1 to 64 letters, digits, dots, dashes or underscores, starting with a letter",
  );

export const chainRefSchema = z
  .string()
  .regex(
    new RegExp(`^${name}(@([1-9][0-9]{0,8}|${alias}))?$`),
    "must be a chain's name, name@version or name@alias. A name has only letters, digits, dots, dashes and underscores",
  );

export interface ChainRef {
  name: string;
  /** A version, an alias, or nothing for the latest version. */
  at: number | string | undefined;
}

export function parseChainRef(ref: string): ChainRef {
  const [name = ref, at] = ref.split("@");
  return { name, at: at !== undefined && /^\d+$/.test(at) ? Number(at) : at };
}

/** An id that callers choose: a user, a conversation, a document, an idempotency key. */
export const callerIdSchema = z
  .string()
  .min(1)
  .max(256)
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it refuses
  .regex(/^[^\u0000-\u001f]*$/, "must have no control characters");
