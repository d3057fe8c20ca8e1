import type { Problem } from "../../schemas/problem.js";

export type Trouble = Omit<Problem, "title" | "status">;

export class ServiceError extends Error {
  constructor(readonly problem: Trouble) {
    super(problem.detail);
  }
}

/** What to tell a person about anything thrown. A stack is never part of it. */
export function problemOf(error: unknown): Trouble {
  if (error instanceof ServiceError) return error.problem;
  return { code: "console_error", detail: error instanceof Error ? error.message : String(error) };
}

export function unreachable(): ServiceError {
  const detail = "The service cannot be reached. Check that it is running, then try again.";
  return new ServiceError({ code: "unreachable", detail });
}

export async function refusalIn(response: Response): Promise<ServiceError> {
  const problem: Partial<Trouble> | null = await response.json().catch(() => null);
  // A proxy in between may answer in a shape of its own.
  const detail = problem?.detail ?? `The answer was HTTP ${response.status}, with no reason from the service.`;
  return new ServiceError({ ...problem, code: problem?.code ?? `http_${response.status}`, detail });
}
