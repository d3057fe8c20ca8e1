/** What a spec does with files, so that one which it could not use is refused before the run starts. */
export class FileUses {
  /** Whether any input may be a file. In any other spec, an object with a `file_id` is only data. */
  takesFiles = false;
  /** Whether a step reads a file's text. */
  reads = false;
  /** The models that steps attach files to, and all that are called. The default model has no name. */
  readonly attachedTo = new Set<string | undefined>();
  readonly models = new Set<string | undefined>();

  add(other: FileUses): void {
    this.takesFiles ||= other.takesFiles;
    this.reads ||= other.reads;
    for (const model of other.attachedTo) this.attachedTo.add(model);
    for (const model of other.models) this.models.add(model);
  }
}
