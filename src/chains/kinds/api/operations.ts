import { isObject, type Values } from "../../../../schemas/json.js";
import { httpMethods } from "../../../connectors/http/request.js";
import { listAt, type OpenApiDocument, objectAt, textAt } from "./document.js";
import { type PathPattern, parsePattern } from "./path-pattern.js";

/** An operation, as the document has it. */
export interface Route {
  method: string;
  path: string;
  pattern: PathPattern;
  id: string | undefined;
  pathItem: Values;
  written: Values;
}

/** How a list or an object is written. Beside OpenAPI's own styles, `json` writes both as JSON, and `plain` an object. */
export interface Style {
  style: string;
  explode: boolean;
  allowReserved?: boolean;
}

export interface Parameter extends Style {
  name: string;
  /** `path`, `query`, `header` or `cookie`; in Swagger 2, also `body` or `formData`. */
  in: string;
  required: boolean;
  description: string;
  schema: unknown;
}

export interface RequestBody {
  /** The best first. */
  mediaTypes: string[];
  required: boolean;
  schema: unknown;
  /** Of a form's fields, where the document gives one. */
  styles: ReadonlyMap<string, Style>;
  /** The fields of a form that are files, with the media type of each. */
  files?: ReadonlyMap<string, string>;
}

/** A route that a chain may call, with all that it takes to write its request. */
export interface Operation extends Route {
  /** Its own or its path's, where they stand in for the document's. */
  servers: string[] | undefined;
  parameters: Parameter[];
  body: RequestBody | undefined;
}

export const formType = "application/x-www-form-urlencoded";
export const multipartType = "multipart/form-data";

const anyBytes = "application/octet-stream";
const mostServers = 20;
const collectionStyles: Record<string, string> = { ssv: "spaceDelimited", tsv: "tabDelimited", pipes: "pipeDelimited" };

export function routesOf(document: OpenApiDocument): Route[] {
  return Object.entries(objectAt(document.root.paths)).flatMap(([path, item]) => {
    if (!path.startsWith("/")) return [];
    const [pathItem, pattern] = [document.resolve(item), parsePattern(path)];
    return httpMethods.flatMap((method) => {
      const written = pathItem[method.toLowerCase()];
      if (!isObject(written)) return [];
      return { method, path, pattern, id: textAt(written.operationId) || undefined, pathItem, written };
    });
  });
}

/** What `operations` may call a route. */
export function namesOf({ id, method, path }: Route): string[] {
  return id === undefined ? [`${method} ${path}`] : [id, `${method} ${path}`];
}

export function operationOf(route: Route, document: OpenApiDocument): Operation {
  const { pathItem, written } = route;
  const all = [...listAt(pathItem.parameters), ...listAt(written.parameters)].map((one) => document.resolve(one));
  const distinct = new Map(all.map((one) => [`${textAt(one.in)} ${textAt(one.name)}`, one]));
  const parameters = Array.from(distinct.values(), parameterOf);
  const servers = [written.servers, pathItem.servers].map(listAt).find((list) => list.length > 0);
  const body = bodyOf(written, document) ?? swaggerBodyOf(parameters, written.consumes ?? document.root.consumes);
  return { ...route, servers: servers && serversOf({ servers }), parameters, body };
}

function parameterOf(written: Values): Parameter {
  const { type, enum: values, items, collectionFormat } = written;
  const place = textAt(written.in);
  const [content] = Object.values(objectAt(written.content));
  const schema = written.schema ?? (type === undefined ? objectAt(content).schema : { type, enum: values, items });
  const usual = place === "path" || place === "header" ? "simple" : "form";
  const isSwagger = written.schema === undefined && type !== undefined;
  const style = isSwagger
    ? { style: collectionStyles[textAt(collectionFormat)] ?? usual, explode: collectionFormat === "multi" }
    : styleOf(written, usual);
  const { name, required, description } = written;
  return {
    name: textAt(name),
    in: place,
    required: required === true,
    description: textAt(description),
    schema,
    ...style,
    ...(style.style === "form" && objectAt(schema).type === "string" && { style: "plain" }),
    ...(content !== undefined && { style: "json" }),
  };
}

function styleOf({ style: given, explode, allowReserved }: Values, usual: string): Style {
  const style = textAt(given) || usual;
  return {
    style,
    explode: typeof explode === "boolean" ? explode : style === "form",
    allowReserved: allowReserved === true,
  };
}

function bodyOf({ requestBody }: Values, document: OpenApiDocument): RequestBody | undefined {
  const body = document.resolve(requestBody);
  const content = objectAt(body.content);
  const mediaTypes = bestFirst(Object.keys(content));
  document.spend(mediaTypes.length);
  if (mediaTypes[0] === undefined) return undefined;
  const form = mediaTypes.find((type) => essenceOf(type) === formType) ?? mediaTypes[0];
  const encodings = Object.entries(objectAt(objectAt(content[form]).encoding));
  document.spend(encodings.length);
  const styles = encodings.flatMap(([name, given]): [string, Style][] => {
    const { style, explode, allowReserved, contentType } = objectAt(given);
    if ((style ?? explode ?? allowReserved) !== undefined) return [[name, styleOf(objectAt(given), "form")]];
    return textAt(contentType).includes("json") ? [[name, { style: "json", explode: false }]] : [];
  });
  const { schema } = objectAt(content[mediaTypes[0]]);
  const multipart = objectAt(content[mediaTypes.find((type) => essenceOf(type) === multipartType) ?? ""]);
  const files = filesOf(multipart, document);
  return { mediaTypes, required: body.required === true, schema, styles: new Map(styles), files };
}

function filesOf({ schema, encoding }: Values, document: OpenApiDocument): Map<string, string> {
  const fields = Object.entries(objectAt(document.peek(schema).properties));
  const files = fields.flatMap(([name, field]): [string, string][] => {
    const { items = field } = document.peek(field);
    const { format, contentMediaType } = document.peek(items);
    const named = textAt(objectAt(objectAt(encoding)[name]).contentType) || textAt(contentMediaType);
    const isFile = format === "binary" || contentMediaType !== undefined;
    return isFile ? [[name, /^[\w.+-]+\/[\w.+-]+$/.test(named) ? named : anyBytes]] : [];
  });
  return new Map(files);
}

function swaggerBodyOf(parameters: Parameter[], consumes: unknown): RequestBody | undefined {
  const listed = bestFirst(listAt(consumes).slice(0, mostServers).map(textAt));
  const whole = parameters.find((parameter) => parameter.in === "body");
  if (whole) {
    const mediaTypes = listed.length > 0 ? listed : ["application/json"];
    return { mediaTypes, required: whole.required, schema: whole.schema, styles: new Map() };
  }
  const fields = parameters.filter((parameter) => parameter.in === "formData");
  if (fields.length === 0) return undefined;
  const forms = listed.filter((type) => [formType, multipartType].includes(essenceOf(type)));
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = fields.map(({ name, schema, description }) => [name, { ...objectAt(schema), description }]);
  return {
    mediaTypes: forms.length > 0 ? forms : [formType],
    required: required.length > 0,
    schema: { type: "object", properties: Object.fromEntries(properties), required },
    styles: new Map(fields.map((field) => [field.name, field])),
    files: new Map(fields.filter(({ schema }) => objectAt(schema).type === "file").map(({ name }) => [name, anyBytes])),
  };
}

/** A media type without its parameters. */
export function essenceOf(mediaType: string): string {
  return (mediaType.split(";", 1)[0] ?? "").trim().toLowerCase();
}

export function isXml(mediaType: string): boolean {
  return /[/+]xml$/.test(essenceOf(mediaType));
}

function bestFirst(mediaTypes: string[]): string[] {
  const rank = (type: string) =>
    [type === "application/json", type.includes("json"), type === formType, type === multipartType, true].indexOf(true);
  return mediaTypes.toSorted((a, b) => rank(essenceOf(a)) - rank(essenceOf(b)));
}

/** Absolute or relative, with their variables' defaults filled in. */
export function serversOf({ servers, host, basePath, schemes }: Values): string[] {
  if (!Array.isArray(servers) || servers.length === 0) {
    const scheme = listAt(schemes).includes("http") && !listAt(schemes).includes("https") ? "http" : "https";
    return [(textAt(host) && `${scheme}://${textAt(host)}`) + textAt(basePath)];
  }
  return servers.slice(0, mostServers).map((server) => {
    const { url, variables } = objectAt(server);
    const fill = (_: string, name: string) => {
      const value = objectAt(objectAt(variables)[name]).default;
      return typeof value === "number" ? String(value) : textAt(value).slice(0, 200);
    };
    return textAt(url)
      .slice(0, 2000)
      .replace(/\{([^{}]+)\}/g, fill);
  });
}
