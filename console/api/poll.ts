import { get } from "./request.js";
import { problemOf, type Trouble } from "./service-error.js";

const everyMs = 600;
const whenStillMs = 3000;

export function hasEnded({ status }: { status: string }): boolean {
  return status === "succeeded" || status === "failed" || status === "cancelled";
}

/** Shows something now, and again until its work ends. `trouble` is why it cannot be read at the moment. */
export async function poll<Shown>(
  path: string,
  first: Shown,
  page: AbortSignal,
  workOf: (shown: Shown) => { status: string } | undefined,
  show: (shown: Shown, trouble?: Trouble) => void,
): Promise<void> {
  let shown = first;
  let trouble: Trouble | undefined;
  while (!page.aborted) {
    show(shown, trouble);
    const work = workOf(shown);
    if (!work || hasEnded(work) || trouble?.code === "not_found" || trouble?.code === "unauthorized") return;
    const isStill = trouble !== undefined || work.status === "waiting" || document.hidden;
    await new Promise((resume) => setTimeout(resume, isStill ? whenStillMs : everyMs));
    if (page.aborted) return;
    try {
      [shown, trouble] = [await get<Shown>(path), undefined];
    } catch (error) {
      trouble = problemOf(error);
    }
  }
}
