#!/usr/bin/env node
import { messageOf } from "../src/errors.js";
import { serve } from "./serve.js";

await serve().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(1);
});
