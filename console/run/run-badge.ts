import type { Run } from "../../schemas/run.js";
import { counted } from "../view/format.js";
import { statusBadge } from "../view/icons.js";

/** A run's status, with what would make that status alone misleading. */
export function runBadge({ status, differences = [], had_effects }: Run): HTMLElement {
  const badge = statusBadge(status);
  if (differences.length > 0) badge.append(` with ${counted(differences.length, "difference")}`);
  if (differences.length > 0 && status === "succeeded") badge.dataset.state = "differs";
  if (had_effects && (status === "failed" || status === "cancelled")) badge.append(" after an unsafe call");
  return badge;
}
