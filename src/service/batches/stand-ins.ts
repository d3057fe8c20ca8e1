import { pointerTo, type Values } from "../../../schemas/json.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import { mapSteps } from "./map-steps.js";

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

  function standIn(step: Values, path: string): Values | undefined {
    known.push(path);
    const given = unused.delete(path) ? replace[path] : undefined;
    if (given === undefined) return undefined;
    return {
      ...(step.with !== undefined && { with: step.with }),
      ...(typeof given === "string" ? { type: "ref", chain: given } : given),
      ...(step.name !== undefined && { name: step.name }),
    };
  }

  const replaced = await mapSteps(spec, { storedSpec, wanted, standIn });
  const [unknown] = unused;
  if (unknown === undefined) return replaced;
  const listing = ` The steps are ${known.slice(0, mostListed).join(", ")}${known.length > mostListed ? " and more" : ""}.`;
  const message = `replace names the step "${unknown}", which the chain does not have.${didYouMean(unknown, known)}${listing}`;
  const errors = [{ path: pointerTo("/replace", unknown), code: "unknown_step", message }];
  throw new ChainyardError("invalid_request", message, { errors });
}
