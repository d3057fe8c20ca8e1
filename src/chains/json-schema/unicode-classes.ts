const members: Record<string, string> = { w: "\\p{L}\\p{M}\\p{Nd}\\p{Pc}", d: "\\p{Nd}", s: "\\s\\p{Z}" };

/** The pattern as Python and Rust read it, where `\w`, `\d` and `\s` cover every script. pydantic's schemas mean that. */
export function withUnicodeClasses(pattern: string): string {
  let isInClass = false;
  return pattern.replace(/\\(.)|[[\]]/gs, (token, escaped: string | undefined) => {
    if (escaped === undefined) isInClass = token === "[";
    const wider = members[escaped ?? ""];
    if (wider === undefined) return token;
    return isInClass ? wider : `[${wider}]`;
  });
}
