/**
 * A map for large values that come and go quickly. The tables that a `Map` has outgrown keep their values until the next
 * full collection, which doubles the work of each small one. Here they keep only empty boxes.
 */
export class TransientMap<Key, Value extends object> {
  private readonly boxes = new Map<Key, { value: Value | undefined }>();

  get size(): number {
    return this.boxes.size;
  }

  has(key: Key): boolean {
    return this.boxes.has(key);
  }

  get(key: Key): Value | undefined {
    return this.boxes.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.boxes.set(key, { value });
  }

  delete(key: Key): void {
    const box = this.boxes.get(key);
    if (box) box.value = undefined;
    this.boxes.delete(key);
  }

  values(): Value[] {
    return [...this.boxes.values()].flatMap(({ value }) => (value ? [value] : []));
  }
}
