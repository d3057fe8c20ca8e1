import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  Scope,
} from "quickjs-emscripten-core";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { CodeJob, CodeLimits, CodeOutcome } from "./code-messages.js";
import { largeIntegers } from "./large-integers.js";

/** Node has this global, but only the DOM's types declare it. */
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer; grow(pages: number): number };
};

const pageBytes = 64 * 1024;
/** The least that this build of QuickJS starts in: 16 MiB. */
const initialPages = 256;
const stackBytes = 1024 * 1024;
const longestError = 2000;
/** QuickJS's JS_EVAL_FLAG_ASYNC: a script may use `await`, and gives a promise of `{value}`. */
const asyncScript = 1 << 7;

/** Runs inside the sandbox. Text crosses the border as JSON, because a C string would end at the first NUL. */
const prelude = `(write) => {
  const { parse, stringify } = JSON;
  const plain = (mark) => (_, v) => typeof v === "bigint" ? (Number.isSafeInteger(Number(v)) ? Number(v) : mark + v)
    : v instanceof Set ? [...v] : v instanceof Map ? Object.fromEntries(v) : v;
  let mark;
  const exact = (_, v) => typeof v === "string" && v.startsWith(mark) ? BigInt(v.slice(mark.length)) : v;
  const show = (v) => { try { if (typeof v === "object" && !(v instanceof Error)) return stringify(v, plain("")); } catch {} return String(v); };
  const log = (...values) => write(stringify(values.map(show).join(" ") + "\\n"));
  const withDigits = (value, replacer, indent) => {
    if (Array.isArray(replacer)) return stringify(value, replacer, indent);
    const marking = function (key, given) {
      const v = typeof replacer === "function" ? replacer.call(this, key, given) : given;
      return typeof v === "bigint" ? mark + v : v;
    };
    return stringify(value, marking, indent)?.replace(new RegExp('"' + mark + '(-?[0-9]+)"', "g"), "$1");
  };
  globalThis.print = log;
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  return {
    markWith: (prefix) => { mark = prefix; },
    start: (json) => {
      const hasBigInts = json.includes(mark);
      globalThis.inputs = hasBigInts ? parse(json, exact) : parse(json);
      if (hasBigInts) JSON.stringify = withDigits;
    },
    finish: async (script) => stringify(await (await script).value, plain(mark)),
    explain: (error) => (show(error) + (/code\\.js:(\\d+)/.exec(error?.stack)?.[1].replace(/.+/, " (line $&)") ?? "")).slice(0, ${longestError}),
  };
}`;

class ProgramFailure extends Error {}

/** QuickJS in a WebAssembly memory that cannot grow past the limit. Its own limit misses large allocations. */
export async function loadInterpreter(limits: CodeLimits) {
  const maximum = Math.min(32_768, Math.max(initialPages, Math.floor(limits.code_memory_bytes / pageBytes)));
  const memory = new WebAssembly.Memory({ initial: initialPages, maximum });
  const grow = memory.grow.bind(memory);
  let exhausted = false;
  let damaged = false;
  memory.grow = (pages) => {
    exhausted = true;
    const before = grow(pages);
    exhausted = false;
    return before;
  };
  // The package's types describe its CommonJS build, whose default export lies one level deeper.
  const variant = (await import("@jitl/quickjs-wasmfile-release-sync")).default as unknown as QuickJSSyncVariant;
  const quickjs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }));
  const outOfMemory = `The code needs more memory than limits.code_memory_bytes (${limits.code_memory_bytes}).`;
  const tooMuch = `The code gave more than limits.tool_output_bytes (${limits.tool_output_bytes} bytes).`;

  /** A world for one call: nothing that the code does to it outlives `dispose`. */
  function newRealm() {
    const scope = new Scope();
    const runtime = scope.manage(quickjs.newRuntime({ maxStackSizeBytes: stackBytes }));
    const context = scope.manage(runtime.newContext());
    let printed = "";
    let printedBytes = 0;
    const flooded = () => printedBytes > limits.tool_output_bytes;
    const write = context.newFunction("write", (json) => {
      if (flooded()) return;
      const text: string = fromJson(context.getString(json));
      printed += text;
      printedBytes += Buffer.byteLength(text);
      if (flooded()) runtime.setInterruptHandler(() => true);
    });
    const setUp = scope.manage(context.evalCode(prelude, "prelude.js", { type: "global" }).unwrap());
    const guest = scope.manage(context.callFunction(setUp, context.undefined, scope.manage(write)).unwrap());

    function call(name: string, argument: QuickJSHandle) {
      return scope.manage(context.callMethod(guest, name, [argument]));
    }
    function explain(error: QuickJSHandle): string {
      const text = call("explain", error);
      return text.error ? "an error that cannot be shown" : context.getString(text.value);
    }
    function expect(result: ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle {
      if (result.error) throw new ProgramFailure(`The code failed: ${explain(result.error)}`);
      return result.value;
    }
    function begin(source: string): QuickJSHandle {
      const evaluate = (text: string) => scope.manage(context.evalCode(text, "code.js", asyncScript));
      const script = evaluate(source);
      // People and models alike end a script with `return`.
      const returns = script.error && explain(script.error).includes("return not in a function");
      return expect(returns ? evaluate(`(async () => {${source}\n})()`) : script);
    }
    function evaluate({ source, inputs }: CodeJob): string {
      const integers = largeIntegers(source, inputs);
      // The bindings do not notice when there is no room to copy a string in.
      if (Buffer.byteLength(source) + Buffer.byteLength(integers.inputs) > (maximum * pageBytes) / 4)
        throw new ProgramFailure(outOfMemory);
      expect(call("markWith", scope.manage(context.newString(integers.prefix))));
      expect(call("start", scope.manage(context.newString(integers.inputs))));
      const promise = expect(call("finish", begin(source)));
      scope.manage(runtime.executePendingJobs());
      const state = context.getPromiseState(promise);
      if (state.type === "pending") throw new ProgramFailure("The code waits for a promise that nothing will settle.");
      if (state.type === "rejected") throw new ProgramFailure(`The code failed: ${explain(scope.manage(state.error))}`);
      const value = scope.manage(state.value);
      const hasValue = context.typeof(value) === "string";
      const json = hasValue ? context.getString(value) : toJson(printed);
      if (hasValue && Buffer.byteLength(json) > limits.tool_output_bytes) throw new ProgramFailure(tooMuch);
      if (!nestsWithin(fromJson(json), limits.json_depth)) {
        throw new ProgramFailure(`The code gave a value nested deeper than limits.json_depth (${limits.json_depth}).`);
      }
      const rounded = integers.findRounded(json);
      if (rounded === undefined) return integers.unmark(json);
      throw new ProgramFailure(`The code gave ${rounded}, which is rounded, as numbers past 2^53 are. Use BigInt.`);
    }

    return {
      run(job: CodeJob): CodeOutcome {
        try {
          const json = evaluate(job);
          return flooded() ? { failure: tooMuch } : { json };
        } catch (error) {
          damaged = !(error instanceof ProgramFailure) || flooded() || exhausted;
          if (flooded()) return { failure: tooMuch };
          if (exhausted) return { failure: outOfMemory };
          return { failure: error instanceof ProgramFailure ? error.message : `The code failed: ${error}` };
        }
      },
      dispose: () => scope.dispose(),
    };
  }

  // A WebAssembly memory never shrinks, so only a new thread gives it back.
  return { newRealm, isSpent: () => damaged || exhausted || memory.buffer.byteLength > 2 * initialPages * pageBytes };
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((item) => nestsWithin(item, depth - 1));
}
