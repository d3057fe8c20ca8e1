import { nameSchema } from "../../schemas/names.js";
import type { Scope } from "../../schemas/settings.js";
import { ChainyardError } from "../../src/base/errors.js";

/** What a key, or the lack of one, allows. */
export interface Rights {
  keyName?: string;
  /** The only namespace that it may use; without one, any. */
  namespace?: string;
  scopes: readonly Scope[];
}

/** Who sent a request, and the namespace that it acts in. */
export class Caller {
  readonly keyName?: string;
  readonly namespace: string;

  constructor(
    private readonly rights: Rights,
    named: string | undefined,
  ) {
    this.keyName = rights.keyName;
    this.namespace = rights.namespace ?? "default";
    this.namespace = this.namespaceFor(named);
  }

  /** The namespace that its key is bound to, if it is. */
  get onlyNamespace(): string | undefined {
    return this.rights.namespace;
  }

  can(scope: Scope): boolean {
    return this.rights.scopes.includes(scope);
  }

  require(scope: Scope): void {
    if (this.can(scope)) return;
    const held = this.rights.scopes.join(", ");
    throw new ChainyardError("forbidden", `This needs a key with the scope "${scope}"; this one has only ${held}.`);
  }

  /** The namespace for something that may name its own, such as a manifest. */
  namespaceFor(named: string | undefined): string {
    if (!named || named === this.namespace) return this.namespace;
    if (this.rights.namespace !== undefined) {
      throw new ChainyardError("forbidden", `This key can use only the namespace "${this.rights.namespace}".`);
    }
    const { error } = nameSchema.safeParse(named);
    if (error) throw new ChainyardError("invalid_request", `A namespace ${error.issues[0]?.message}.`);
    return named;
  }
}
