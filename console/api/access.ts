import { keep, recall } from "./storage.js";

export interface Access {
  key: string;
  namespace: string;
}

let access: Access | undefined;
let askForKey = async (_reason: string) => false;

/** The key and the namespace that requests carry. They are kept for this tab only. */
export function currentAccess(): Access {
  access ??= { key: recall("sessionStorage", "key") ?? "", namespace: recall("sessionStorage", "namespace") ?? "" };
  return access;
}

export function setAccess(next: Access): void {
  access = next;
  keep("sessionStorage", "key", next.key);
  keep("sessionStorage", "namespace", next.namespace);
}

/** Sets how a person is asked for a key. `ask` says whether the refused request should be sent again. */
export function onUnauthorized(ask: typeof askForKey): void {
  askForKey = ask;
}

export function renewAccess(reason: string): Promise<boolean> {
  return askForKey(reason);
}
