import type { RunFile, UploadedFile } from "../../schemas/file.js";
import { route, send } from "../api/request.js";
import { problemOf, ServiceError } from "../api/service-error.js";
import { type Child, element, fill } from "../view/dom.js";
import { problemView } from "../view/problem.js";

/** Files that are uploaded as soon as they are chosen. Its view gets an `input` event whenever they change. */
export class FilePicker {
  readonly input: HTMLInputElement;
  readonly view = element("div", { class: "outlet files" });
  private files: RunFile[] = [];
  private readonly uploading = new Set<File>();

  /** `userOf` gives the end user whose files they are, and with whom they are erased. */
  constructor(
    private readonly takesMany: boolean,
    private readonly userOf: () => string | undefined = () => undefined,
  ) {
    this.input = element("input", { type: "file", multiple: takesMany });
    this.input.addEventListener("change", () => {
      void this.add([...(this.input.files ?? [])]);
      this.input.value = "";
    });
  }

  /** The files as JSON, or empty. */
  get value(): string {
    return this.files.length > 0 ? JSON.stringify(this.files) : "";
  }

  set value(text: string) {
    const given: (RunFile | null)[] = /^[[{]/.test(text) ? [JSON.parse(text)].flat() : [];
    this.files = given.filter((file): file is RunFile => file?.sha256 !== undefined);
    this.draw();
  }

  /** It throws while one is on its way, so that no request goes without it. */
  read(): RunFile[] {
    if (this.uploading.size === 0) return this.files;
    throw new ServiceError({ code: "uploading", detail: "A file is still being uploaded. Try again in a moment." });
  }

  async add(chosen: File[]): Promise<void> {
    const refusals: Child[] = [];
    for (const file of chosen) this.uploading.add(file);
    for (const file of chosen) {
      this.draw();
      try {
        const uploaded = await this.upload(file);
        this.files = this.takesMany ? [...this.files, uploaded] : [uploaded];
      } catch (error) {
        const problem = problemOf(error);
        refusals.push(problemView({ ...problem, detail: `${file.name}: ${problem.detail}` }));
      }
      this.uploading.delete(file);
    }
    this.changed(refusals);
  }

  private async upload(file: File): Promise<RunFile> {
    const user = this.userOf();
    const query = new URLSearchParams({ name: file.name, ...(user && { user }) });
    const { id, name, media_type, bytes, sha256 } = await send<UploadedFile>("POST", `${route`/files`}?${query}`, file);
    return { file_id: id, name, media_type, bytes, sha256 };
  }

  private changed(refusals?: Child): void {
    this.draw(refusals);
    this.view.dispatchEvent(new Event("input", { bubbles: true }));
  }

  private draw(refusals?: Child): void {
    const chips = this.files.map((file) => {
      const remove = () => {
        this.files = this.files.filter((each) => each !== file);
        this.changed();
      };
      const label = `Remove ${file.name ?? "the file"}`;
      return fileChip(file, element("button", { type: "button", "aria-label": label, click: remove }, "×"));
    });
    const pending = [...this.uploading].map(({ name }) => element("small", {}, `Uploading ${name}…`));
    fill(this.view, chips, pending, refusals);
  }
}

export function fileChip({ name, media_type, bytes }: RunFile, control?: Child): HTMLElement {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return element("span", { class: "file", title: media_type }, name ?? media_type, element("small", {}, size), control);
}
