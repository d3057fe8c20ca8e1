import type { Settings } from "../../../schemas/settings.js";

// No chain or namespace can have such a name.
const other = "(other)";
const inline = "(inline)";

const mostNamespaces = 50;
const plainModelName = /^[\w./:@+-]{1,100}$/;

/** The first names to be seen, up to a number in all and a smaller one in each namespace, so that none takes them all. */
class Quota {
  private readonly byNamespace = new Map<string, Set<string>>();

  constructor(
    private left: number,
    private readonly mostEach: number,
  ) {}

  has(namespace: string, name: string): boolean {
    return this.byNamespace.get(namespace)?.has(name) ?? false;
  }

  admit(namespace: string, name: string): boolean {
    const names = this.byNamespace.get(namespace) ?? new Set();
    if (names.has(name)) return true;
    if (this.left === 0 || names.size === this.mostEach) return false;
    this.left -= 1;
    this.byNamespace.set(namespace, names.add(name));
    return true;
  }
}

/** Callers can invent names without end, so only so many become labels. Those in the settings always do. */
export class Labels {
  private readonly namespaces: Set<string>;
  private readonly mostNamespaces: number;
  private readonly configuredModels: Set<string | undefined>;
  private readonly chains = new Quota(500, 200);
  private readonly models = new Quota(100, 20);

  constructor({ keys, models, default_model, default_embedding_model }: Settings) {
    this.namespaces = new Set(["default", ...keys.map(({ namespace }) => namespace)]);
    this.mostNamespaces = this.namespaces.size + mostNamespaces;
    this.configuredModels = new Set(["default", ...Object.keys(models), default_model, default_embedding_model]);
  }

  namespace(name: string): string {
    if (this.namespaces.size < this.mostNamespaces) this.namespaces.add(name);
    return this.namespaces.has(name) ? name : other;
  }

  /** `namespace` is a label already. */
  chain(namespace: string, name: string | undefined): string {
    if (name === undefined) return inline;
    return namespace !== other && this.chains.admit(namespace, name) ? name : other;
  }

  /** A name that a spec chose earns a label by answering, so mistyped ones use up none. */
  model(namespace: string, name: string, hasAnswered: boolean): string {
    if (this.configuredModels.has(name) || this.models.has(namespace, name)) return name;
    return hasAnswered && plainModelName.test(name) && this.models.admit(namespace, name) ? name : other;
  }

  /** For series that every namespace sees. */
  configuredModel(name: string): string {
    return this.configuredModels.has(name) ? name : other;
  }
}
