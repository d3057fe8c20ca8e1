/** Q8_0 stores each block of 32 values as a half-precision scale and 32 signed bytes. */
export const q8Block = { values: 32, bytes: 34 };

export function quantizeQ8(values: Float32Array): Uint8Array {
  const { values: count, bytes: width } = q8Block;
  const bytes = new Uint8Array((values.length / count) * width);
  for (let from = 0, to = 0; from < values.length; from += count, to += width) {
    let largest = 0;
    for (let at = 0; at < count; at++) {
      const magnitude = Math.abs(values[from + at] ?? 0);
      if (magnitude > largest) largest = magnitude;
    }
    const scale = toHalf(largest / 127);
    bytes[to] = scale;
    bytes[to + 1] = scale >> 8;
    const factor = largest === 0 ? 0 : 127 / largest;
    // Truncating a number that was made positive rounds it, several times faster than `Math.round`.
    for (let at = 0; at < count; at++) bytes[to + 2 + at] = (((values[from + at] ?? 0) * factor + 128.5) | 0) - 128;
  }
  return bytes;
}

/** The value of the lowest bit of a half-precision number, for each exponent. */
const halfSteps = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const magnitude = ((bits & 1023) + (exponent === 0 ? 0 : 1024)) * (halfSteps[exponent] ?? 0);
  return bits & 0x8000 ? -magnitude : magnitude;
}

/** The nearest half-precision number to one that is not negative. Node has no `Float16Array` before version 24. */
function toHalf(value: number): number {
  const exponent = Math.max(1, 32 - Math.clz32(value * 2 ** 14));
  return Math.min(0x7bff, ((exponent - 1) << 10) + Math.round(value / (halfSteps[exponent] ?? 1)));
}
