const header = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-.*)?$/;

/** A W3C `traceparent`'s parts, or nothing where it is malformed. A later version is read as far as it is known. */
export function parseTraceparent(text: string | undefined) {
  const [, traceId, spanId, flags, more] = (text && header.exec(text)) || [];
  if (!traceId || !spanId || !flags || (more && text?.startsWith("00"))) return undefined;
  return { traceId, spanId, traceFlags: Number.parseInt(flags, 16) & 3 };
}

export type TraceContext = NonNullable<ReturnType<typeof parseTraceparent>>;

export function formatTraceparent({ traceId, spanId, traceFlags }: TraceContext): string {
  return `00-${traceId}-${spanId}-0${traceFlags}`;
}

/** A caller's header as it may be stored and sent on. */
export function cleanTraceparent(text: unknown): string | undefined {
  const context = typeof text === "string" ? parseTraceparent(text) : undefined;
  return context && formatTraceparent(context);
}
