#!/usr/bin/env node
const [command, option, folder, ...more] = process.argv.slice(2);
const loads = option === "--load" && folder !== undefined && more.length === 0;

// The usual ways to start the service do without the parser, which would only slow the start.
if (command === "serve" && (option === undefined || loads)) {
  await (await import("./serve.js")).serve({ load: folder });
} else {
  await (await import("./program.js")).runProgram(process.argv);
}
