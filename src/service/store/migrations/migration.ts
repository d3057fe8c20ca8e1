/** One change to the schema, as a script for each database. Once it is released it is never edited. */
export interface Migration {
  version: number;
  name: string;
  sqlite: string;
  postgres: string;
}
