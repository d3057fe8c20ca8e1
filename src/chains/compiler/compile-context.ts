import { isObject, type JsonSchema, pointerTo } from "../../../schemas/json.js";
import type { ModelFields } from "../../../schemas/kinds/fields.js";
import { once } from "../../base/bounded/suspension.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { ModelChoice } from "../engine/call-model.js";
import { compileData, compileText, type Template, type TypeOf } from "../expressions/template.js";
import { holdsFiles } from "../json-schema/file-type.js";
import { quoteSome } from "../json-schema/json-types.js";
import type { Chain, Environment } from "./chain.js";
import type { Findings } from "./findings.js";
import { type AvailableValues, anything } from "./output-shape.js";
import { bindTemplate, type Rendering } from "./reads.js";
import { addRequirements, type RequiredInput, type RequiredInputs, reservedNames, supply } from "./required-inputs.js";
import { type Scope, typesWith } from "./scope.js";

/** A field of the chain, or the way to something inside one. */
export type Field = string | PropertyKey[];

export type Schemas = ReadonlyMap<string, JsonSchema>;

/** What one check shares among all the chains of its spec. */
export interface Compilation {
  environment: Environment;
  findings: Findings;
  compile(spec: unknown, pointer: string, scope: Scope): Chain;
}

export interface TemplateOptions {
  /** Names that the kind itself adds to the values which it renders with. */
  available?: AvailableValues;
  /** Leaves the template's needs for the kind to add, as when only one branch renders it. */
  detached?: boolean;
}

/** One chain's place in a spec under check: all that a kind is handed. It gathers what the chain needs. */
export class CompileContext {
  readonly requirements = new Map<string, RequiredInput>();
  /** Inputs that the kind takes with a schema of its own, which are validated before it runs. */
  readonly typedInputs = new Map<string, JsonSchema>();
  hasUnsafeChild = false;

  constructor(
    private readonly compilation: Compilation,
    readonly pointer: string,
    readonly scope: Scope,
    /** The spec's `inputs` and `outputs`, checked. */
    readonly declared: { inputs?: Schemas; outputs?: Schemas } = {},
  ) {}

  get environment(): Environment {
    return this.compilation.environment;
  }

  get findings(): Findings {
    return this.compilation.findings;
  }

  at(field: Field): string {
    return pointerTo(this.pointer, ...[field].flat());
  }

  /** The complaint continues a sentence that starts with the field's pointer. */
  error(field: Field, code: string, complaint: string): void {
    this.findings.error(this.at(field), code, complaint);
  }

  warn(field: Field, code: string, complaint: string): void {
    this.findings.warn(this.at(field), code, complaint);
  }

  require(requirements: RequiredInputs): void {
    addRequirements(this.requirements, requirements);
  }

  /** Takes an input that no template names. `field` is what is blamed when it is missing. */
  take(name: string, field: Field, { schema = anything, optional = false } = {}): void {
    if (!this.allowsInputName(name, field)) return;
    const readers = optional ? [] : [{ pointer: this.at(field) }];
    addRequirements(this.requirements, [[name, { presence: optional ? "optional" : "always", schema, readers }]]);
    if (schema !== anything) this.typedInputs.set(name, schema);
    this.findings.files.takesFiles ||= holdsFiles(schema);
  }

  allowsInputName(name: string, field: Field): boolean {
    const isReserved = reservedNames.includes(name.split(".")[0] ?? "") || name === "__proto__";
    if (isReserved)
      this.error(field, "reserved_name", `names an input "${name}", which is reserved. Choose another name.`);
    return !isReserved;
  }

  /** A template that always gives text. `encode` is applied to each value that is inserted. */
  text(
    source: string,
    field: Field,
    options: TemplateOptions & { encode?(text: string): string } = {},
  ): Rendering<string> {
    return this.template((typeOf) => compileText(source, this.at(field), typeOf, options.encode), options);
  }

  /** Data with templates at any depth. */
  data(value: unknown, field: Field, options: TemplateOptions = {}): Rendering<unknown> {
    return this.template((typeOf) => compileData(value, this.at(field), typeOf), options);
  }

  /** The same for a part of the spec that is no chain, with requirements of its own. */
  within(field: Field, changes?: Partial<Scope>): CompileContext {
    return new CompileContext(this.compilation, this.at(field), { ...this.scope, ...changes });
  }

  /** Compiles a child with these names on offer. Its needs are not added: only the kind knows when it runs. */
  child(spec: unknown, field: Field, available?: AvailableValues, changes?: Partial<Scope>): Chain {
    const scope = { ...this.scopeWith(available), depth: this.scope.depth + 1, ...changes };
    const child = this.compilation.compile(spec, this.at(field), scope);
    this.hasUnsafeChild ||= child.unsafe;
    return child;
  }

  /** Says that only a child's main output is used, and warns if that leaves out fields which it declares. */
  keepsMainOf({ outputShape: { mainName, otherFields = [] } }: Chain, field: Field): void {
    if (otherFields.length === 0) return;
    const complaint = `passes on only its main output "${mainName}", so ${quoteSome(otherFields)} would be lost. Follow it, in a pipeline, with a transform that names the fields to keep.`;
    this.warn(field, "dropped_outputs", complaint);
  }

  /** Reports each child in a list that has the name of an earlier one. */
  distinctNames(specs: unknown[], field: string): void {
    const names = new Set<unknown>();
    for (const [index, spec] of specs.entries()) {
      const name = isObject(spec) ? spec.name : undefined;
      if (names.has(name))
        this.error([field, index, "name"], "duplicate_name", `is "${name}", as an earlier one's is.`);
      else if (typeof name === "string") names.add(name);
    }
  }

  /** The model fields of a spec, or of a part of it, as a request has them. */
  model(fields: ModelFields, field: PropertyKey[] = []): ModelChoice {
    const { model, temperature, top_p, max_tokens, stop, seed, reasoning_effort } = fields;
    const { models } = this.environment;
    if (model !== undefined && models && !models.includes(model)) {
      const hint = didYouMean(model, models) || ` The models are ${models.join(", ")}.`;
      this.error([...field, "model"], "unknown_model", `is "${model}", which is not configured.${hint}`);
    }
    if (model !== undefined || field.length === 0) this.findings.files.models.add(model);
    const stops = typeof stop === "string" ? [stop] : stop;
    return { model, temperature, top_p, max_tokens, stop: stops, seed, reasoning_effort };
  }

  private scopeWith(available: AvailableValues | undefined): Scope {
    return available ? { ...this.scope, typeOf: typesWith(this.scope.typeOf, available) } : this.scope;
  }

  private template<Value>(compile: (typeOf: TypeOf) => Template<Value>, options: TemplateOptions): Rendering<Value> {
    const rendering = once(() => bindTemplate(compile, this.scopeWith(options.available), this.findings));
    const requirements = options.available ? supply(rendering.requirements, options.available) : rendering.requirements;
    if (!options.detached) this.require(requirements);
    return { ...rendering, requirements };
  }
}
