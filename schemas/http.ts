import { z } from "zod";

export const httpUrl = z.url({ protocol: /^https?$/ });

export const headersSchema = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "cannot be an HTTP header's"),
  z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, "must be one line of Latin-1 text, as an HTTP header is"),
);
