import { isObject, pointerTo, type Values } from "../../../schemas/json.js";
import { mapChildren } from "../../../schemas/spec.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";

/** In a path, the step of every item of a `map` and every round of a `loop`. */
const everyItem = "*";
const mostListed = 30;

/**
 * A copy of a checked spec with stand-ins at these step paths, to be checked in its turn. A stand-in takes over the
 * step's `name` and `with`, so that the steps around it read as before.
 */
export async function withStandIns(
  spec: Values,
  replace: Record<string, string | Values>,
  storedSpec: (ref: string) => Promise<Values>,
): Promise<Values> {
  const wanted = Object.keys(replace);
  const unused = new Set(wanted);
  const known: string[] = [];

  async function visit(step: Values, path: string): Promise<Values> {
    known.push(path);
    const standIn = unused.delete(path) ? replace[path] : undefined;
    if (standIn !== undefined) {
      const own = typeof standIn === "string" ? { type: "ref", chain: standIn } : standIn;
      return {
        ...(step.with !== undefined && { with: step.with }),
        ...own,
        ...(step.name !== undefined && { name: step.name }),
      };
    }
    const base = path === "/" ? "" : path;
    const opened =
      step.type === "ref" && wanted.some((other) => other.startsWith(`${base}/`)) ? await inlined(step) : step;
    const children = new Map<string, Values>();
    mapChildren(opened, "", (child, pointer) => children.set(pointer, child));
    for (const [pointer, child] of children)
      children.set(pointer, await visit(child, `${base}/${labelOf(child, pointer)}`));
    return mapChildren(opened, "", (_, pointer) => children.get(pointer));
  }

  /** A pipeline of one step gives the same paths and results as a ref, and its step can be changed. */
  async function inlined({ chain, ...step }: Values): Promise<Values> {
    const [name] = String(chain).split("@");
    const steps = [{ ...(await storedSpec(String(chain))), name }];
    return { memory: {}, ...step, type: "pipeline", steps };
  }

  const replaced = await visit(spec, "/");
  const [unknown] = unused;
  if (unknown === undefined) return replaced;
  const listing = ` The steps are ${known.slice(0, mostListed).join(", ")}${known.length > mostListed ? " and more" : ""}.`;
  const message = `replace names the step "${unknown}", which the chain does not have.${didYouMean(unknown, known)}${listing}`;
  const errors = [{ path: pointerTo("/replace", unknown), code: "unknown_step", message }];
  throw new ChainyardError("invalid_request", message, { errors });
}

/** A child's part of its path, as the kinds give it when they run. */
function labelOf(child: unknown, pointer: string): string {
  const [, field = "", key = field] = pointer
    .split("/")
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (field === "chain") return everyItem;
  const isKeyed = field === "choices" || field === "tools" || field === "branches";
  return !isKeyed && isObject(child) && typeof child.name === "string" ? child.name : key;
}
