import { join } from "node:path";
import { backUp } from "../../src/service/store/sqlite/backup.js";
import { Connection } from "../../src/service/store/sqlite/connection.js";
import { administer } from "../support/database.js";
import { postgres } from "./programs.js";

/** A folder for each release, with a dump and the API's answers for each store. */
export const releases = join(import.meta.dirname, "releases");

export const dialect = process.env.TEST_DATABASE_URL ? "postgres" : "sqlite";

/** Stands for the address of the test's API, which is another at each run. */
export const apiHost = "API_HOST";

/** A world's store as SQL: its tables, indexes and rows. */
export function dump({ env, folder }) {
  return dialect === "postgres" ? dumpPostgres(env.DATABASE_URL) : dumpSqlite(folder);
}

export async function load({ env, folder }, script) {
  if (dialect === "postgres") return void (await administer(env.DATABASE_URL, script));
  const database = new Connection(join(folder, "chainyard.db"));
  database.script(script);
  database.close();
}

async function dumpPostgres(url) {
  const { stdout } = await postgres("pg_dump", "--inserts", "--no-owner", "--no-comments", url);
  // Comments, psql's own commands, and session settings that older servers lack.
  return stdout.replace(/^(--.*|\\.*|SET .*)?\n/gm, "");
}

function dumpSqlite(folder) {
  backUp(folder, join(folder, "copy.db"));
  const database = new Connection(join(folder, "copy.db"));
  const kinds = new Map(database.all("select name, type from pragma_table_list").map(({ name, type }) => [name, type]));
  const objects = database.all("select name, type, sql from sqlite_schema where sql is not null");
  // SQLite makes these itself, and may put rows in them.
  const isImplied = (name) => kinds.get(name) === "shadow" || name.startsWith("sqlite_");
  const rowsOf = ({ name }) => {
    const columns = database.all("select name from pragma_table_info(?)", [name]);
    const values = columns.map((column) => `quote("${column.name}")`).join(" || ', ' || ");
    const rows = database.all(`select 'insert into ${name} values (' || ${values} || ')' as line from ${name}`);
    return [...(isImplied(name) ? [`delete from ${name}`] : []), ...rows.map(({ line }) => line)];
  };
  const statements = [
    "pragma foreign_keys = off",
    ...objects.filter(({ name }) => !isImplied(name)).map(({ sql }) => sql),
    ...objects
      .filter(({ name, type }) => type === "table" && kinds.get(name) !== "virtual")
      .sort((a, b) => isImplied(a.name) - isImplied(b.name))
      .flatMap(rowsOf),
  ];
  database.close();
  return statements.map((statement) => `${statement};\n`).join("");
}
