/** A vector as a blob holds it. */
export function bytesOf({ buffer, byteOffset, byteLength }: Float32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** From a blob, as either driver gives it, or from an array of PostgreSQL's. */
export function vectorOf(stored: ArrayBuffer | Uint8Array | number[]): Float32Array {
  if (Array.isArray(stored)) return Float32Array.from(stored);
  // The copy is aligned for floats, which a driver's buffer need not be.
  return new Float32Array(stored instanceof Uint8Array ? new Uint8Array(stored).buffer : stored);
}
