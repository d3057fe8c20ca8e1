import type { Step } from "../../schemas/step.js";
import { callText } from "../run/messages.js";
import { toolCallsIn } from "../run/step-tree.js";
import { element, slot } from "../view/dom.js";
import { kindIcon } from "../view/icons.js";
import { textBlock } from "../view/panel.js";
import { readable } from "../view/values.js";

/** The tools that a turn has used, each of which opens to its result. One that is open stays so as others come. */
export function createToolCalls() {
  const view = element("div", { class: "outlet tools" });
  const rows = new Map<string, ReturnType<typeof createRow>>();
  return {
    view,
    show(steps: Step[]) {
      // A question to the user is a turn of its own.
      for (const { key, name, step } of toolCallsIn(steps).filter(({ step }) => step.type !== "ask")) {
        const row = rows.get(key) ?? createRow(view);
        rows.set(key, row);
        row({ ...step, name });
      }
    },
  };
}

function createRow(parent: HTMLElement) {
  const details = parent.appendChild(element("details", { class: "folded" }));
  return slot(details, ({ name, type, status, inputs, outputs, error }: Step & { name: string }) => {
    const call = element("code", {}, callText(name, inputs));
    const state = status !== "succeeded" && element("small", { "data-state": status }, status);
    return [
      element("summary", {}, kindIcon(type), call, state),
      textBlock(readable(error?.message ?? outputs ?? status)),
    ];
  });
}
