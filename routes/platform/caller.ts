import { nameSchema } from "../../schemas/names.js";
import type { Rights } from "../../schemas/rights.js";
import type { Run } from "../../schemas/run.js";
import type { Scope } from "../../schemas/settings.js";
import { ChainyardError } from "../../src/base/errors.js";
import { userFor } from "../../src/service/keys/admit-order.js";
import { chainNamesOf, forbidden, isRestricted } from "../../src/service/keys/rights.js";
import { noSuchRun } from "../../src/service/runs/record.js";

/** Who may call a route: anyone, any valid key, or a key with this scope. */
export type Access = "public" | "key" | Scope;

/**
 * What a route is about, which lets the gate open it to keys that reach only their own part of a namespace:
 * - `order`: it starts runs with `clientOf(reply)`, which applies the key, or lists `runnableChains`.
 * - `run`: the run of its `id`, which the gate checks. A key with `run` may read its own.
 * - `user`: what belongs to users. The handler confines itself to `caller.userFor(…)`.
 */
export type Subject = "order" | "run" | "user";

type Needs = Exclude<Access, "public">;

/** Who sent a request, the namespace that it acts in, and what it may do there. */
export class Caller {
  readonly namespace: string;

  constructor(
    readonly rights: Rights,
    named: string | undefined,
  ) {
    this.namespace = rights.namespace ?? "default";
    this.namespace = this.namespaceFor(named);
  }

  /** What logs and approvals call its key. */
  get keyName(): string | undefined {
    return this.rights.name ?? this.rights.id;
  }

  /** The user that its key is bound to, if it is. */
  get user(): string | undefined {
    return this.rights.user;
  }

  /** For a key that is bound to a user, the only chains whose runs and conversations it sees, if it has such. */
  get visibleChains(): string[] | undefined {
    return this.user === undefined ? undefined : chainNamesOf(this.rights);
  }

  /** `read` and `write` are asked for here to reach the whole namespace, which a user's key never does. */
  can(scope: Scope): boolean {
    return this.holds(scope) && (this.user === undefined || (scope !== "read" && scope !== "write"));
  }

  require(scope: Scope): void {
    if (!this.can(scope)) throw this.holds(scope) ? notForUsers() : this.lacks(scope);
  }

  /** Refuses a route, before its body is read. One that names no subject is for unrestricted keys only. */
  enter(access: Needs, subject: Subject | undefined): void {
    const readsOwn =
      access === "read" && this.holds("run") && (subject === "run" || (subject === "user" && this.user !== undefined));
    if (access !== "key" && !this.holds(access) && !readsOwn) throw this.lacks(access);
    if (subject !== undefined) return;
    if (this.user !== undefined) throw notForUsers();
    if (access !== "run") return;
    if (isRestricted(this.rights))
      throw forbidden("A key with chains, vars, max_cost or store cannot call this route.");
    // What such a route starts or stops is no run of the key's own.
    if (this.rights.isStored) this.require("read");
  }

  /** Whether a route that is about a run needs no look at that run. */
  reachesEveryRun(access: Needs): boolean {
    const { isStored, chains, user } = this.rights;
    if (user !== undefined) return false;
    if (access === "read" || access === "write") return this.holds(access);
    return !isStored || (!chains && (this.holds("read") || this.holds("approve")));
  }

  /** Refuses a run that is not the key's to reach. To most keys, such a run looks like one that is not there. */
  reach(access: Needs, id: string, run: Run | undefined): void {
    const isOwn = this.user === undefined ? run?.key_id === this.rights.id : run?.user === this.user;
    const isOverseen = this.user === undefined && access !== "read" && (this.holds("read") || this.holds("approve"));
    const isOfItsChains = chainNamesOf(this.rights)?.includes(run?.chain?.name ?? "") ?? true;
    if (run && (run.key_id === this.rights.id || ((isOwn || isOverseen) && isOfItsChains))) return;
    throw this.user === undefined && access === "read" ? this.lacks(access) : noSuchRun(id);
  }

  /** The user to confine a request to, given the one that it names. */
  userFor(named: string | undefined): string | undefined {
    return userFor(this.rights, named);
  }

  /** The namespace for something that may name its own, such as a manifest. */
  namespaceFor(named: string | undefined): string {
    if (!named || named === this.namespace) return this.namespace;
    if (this.rights.namespace !== undefined)
      throw forbidden(`This key can use only the namespace "${this.rights.namespace}".`);
    const { error } = nameSchema.safeParse(named);
    if (error) throw new ChainyardError("invalid_request", `A namespace ${error.issues[0]?.message}.`);
    return named;
  }

  private holds(scope: Scope): boolean {
    return this.rights.scopes.includes(scope);
  }

  private lacks(scope: Scope): ChainyardError {
    return forbidden(`This needs a key with the scope "${scope}"; this one has only ${this.rights.scopes.join(", ")}.`);
  }
}

function notForUsers(): ChainyardError {
  return forbidden("A key that is bound to a user reaches only that user's runs, conversations and files.");
}
