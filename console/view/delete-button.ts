import { request } from "../api/request.js";
import { actionButton } from "./action-button.js";
import { announce } from "./announce.js";

interface Deletion {
  path: string;
  /** As in `the data set "tickets"`. */
  what: string;
  /** What else is lost. */
  warning: string;
  verb?: string;
  style?: string;
  done(): unknown;
}

export function deleteButton(outlet: HTMLElement, deletion: Deletion): HTMLElement {
  const { path, what, warning, verb = "Delete", style = "", done } = deletion;
  async function remove() {
    await request("DELETE", path);
    announce(`${verb}d ${what}`);
    await done();
  }
  const label = `${verb} ${what}`;
  return actionButton(verb, outlet, remove, { question: `${label}? ${warning}`, style: `danger ${style}`, label });
}
