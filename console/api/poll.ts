import { get } from "./request.js";
import { problemOf, type Trouble } from "./service-error.js";

const everyMs = 600;
const whenStillMs = 3000;

export function hasEnded({ status }: { status: string }): boolean {
  return status === "succeeded" || status === "failed" || status === "cancelled";
}

/** Shows a batch or an optimization now, and again until it ends. `trouble` is why it cannot be read at the moment. */
export async function poll<Job extends { status: string }>(
  path: string,
  first: Job,
  page: AbortSignal,
  show: (job: Job, trouble?: Trouble) => void,
): Promise<void> {
  let job = first;
  let trouble: Trouble | undefined;
  while (!page.aborted) {
    show(job, trouble);
    if (hasEnded(job) || trouble?.code === "not_found" || trouble?.code === "unauthorized") return;
    const isStill = trouble !== undefined || job.status === "waiting" || document.hidden;
    await new Promise((resume) => setTimeout(resume, isStill ? whenStillMs : everyMs));
    if (page.aborted) return;
    try {
      [job, trouble] = [await get<Job>(path), undefined];
    } catch (error) {
      trouble = problemOf(error);
    }
  }
}
