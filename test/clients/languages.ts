import { homedir } from "node:os";
import { join } from "node:path";

/** Where install.sh puts the generators. */
export const tools =
  process.env.CHAINYARD_CLIENT_TOOLS ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "chainyard", "client-tools");

const java = `-cp 'classes:${tools}/java/*'`;
const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

/**
 * For each heading in docs/clients.md: the file that its snippet is saved as, how to compile and run one of the
 * programs in its folder, and what shows that the generated code has an operation.
 */
export const languages = {
  TypeScript: {
    snippet: "stream.ts",
    build: (program) => `tsc --strict --module nodenext --target es2022 --lib es2023 --types node ${program}.ts`,
    run: (program) => `node ${program}.js`,
    operation: (id) => `operations["${id}"]`,
  },
  Python: {
    snippet: "stream.py",
    build: () => "python -m compileall -q . && ruff check --quiet --select F821,F811 chainyard_client",
    run: (program) => `python ${program}.py`,
    operation: (id) => `/${id.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase()}.py\n`,
  },
  Go: {
    snippet: "stream.go",
    build: (program) => `go build -o program connect.go ${program}.go ${program === "service" ? "stream.go" : ""}`,
    run: () => "./program",
    operation: (id) => `func Parse${capitalised(id)}Response(`,
  },
  Java: {
    snippet: "Streaming.java",
    // All of the client is compiled, once, and not only what a program calls.
    build: (program) =>
      `javac -encoding UTF-8 -d classes ${java} -sourcepath . $([ -d classes ] || find client/src/main -name '*.java') ${capitalised(program)}.java`,
    run: (program) => `java -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 ${java} ${capitalised(program)}`,
    operation: (id) => ` ${id}WithHttpInfo(`,
  },
};
