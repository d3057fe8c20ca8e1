import type { CallerInfo } from "../../schemas/caller.js";
import { keep, recall } from "./storage.js";

export interface Access {
  key: string;
  /** As it was typed. Left empty, it is the key's own, or `default`. */
  namespace: string;
  /** Who the service says that these two make us. It is known before any page is shown. */
  caller?: CallerInfo;
}

let access: Access | undefined;
let askForKey = async (_reason: string) => false;

/** The key and the namespace that requests carry. They are kept for this tab only. */
export function currentAccess(): Access {
  access ??= { key: recall("sessionStorage", "key") ?? "", namespace: recall("sessionStorage", "namespace") ?? "" };
  return access;
}

/** The namespace that requests act in. */
export function currentNamespace(): string | undefined {
  return currentAccess().caller?.namespace;
}

export function setAccess(next: Access): void {
  access = next;
  keep("sessionStorage", "key", next.key);
  keep("sessionStorage", "namespace", next.namespace);
}

/** Sets how a person is asked for a key. `ask` says whether one was given. */
export function onUnauthorized(ask: typeof askForKey): void {
  askForKey = ask;
}

/** Says whether a refused request may be sent again, which it never is into another namespace than it was meant for. */
export async function renewAccess(refused: Access, reason: string): Promise<boolean> {
  if (refused === currentAccess() && !(await askForKey(reason))) return false;
  return refused.caller === undefined || refused.caller.namespace === currentNamespace();
}
