import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf, quote } from '#base/errors';
import { isJsonObject, memberOf, type Json } from '#base/json';
import { BrokenFile } from '#base/text-file';
import {
  describeTable,
  readSpec,
  requireLegalId,
  SCHEMAS,
  tableUrn,
  type DeclaredTable,
  type TableId,
} from '#core/tables';
import { readRecords } from '#protocols/datahub-wire/files';

const SPEC_FILE = /\.(ya?ml|json)$/i;

/** Reads and checks every `<schema>/<table>.yaml`, `.yml` or `.json`. `faults` has a line for each file that is wrong. */
export async function readFolder(folder: string): Promise<{ tables: DeclaredTable[]; faults: string[] }> {
  const tables: DeclaredTable[] = [];
  const faults: string[] = [];
  const pathsByUrn = new Map<string, string>();
  for (const { id, path } of specFiles(folder)) {
    try {
      requireLegalId(id);
      const earlier = pathsByUrn.get(tableUrn(id));
      if (earlier) throw new Failure('invalid', `${earlier} declares the same table`);
      pathsByUrn.set(tableUrn(id), path);
      tables.push({ id, spec: readSpec(id.schema, specIn(await readDocument(path), id)) });
    } catch (error) {
      faults.push(`${path}${error instanceof BrokenFile ? `:${error.line}` : ''}: ${messageOf(error)}`);
    }
  }
  return { tables, faults };
}

async function readDocument(path: string): Promise<Json> {
  const documents: Json[] = [];
  for await (const { value } of readRecords(createReadStream(path), path)) documents.push(value);
  const [only] = documents;
  if (only === undefined || documents.length > 1) throw new Failure('invalid', 'must hold exactly one object');
  return only;
}

/** A file holds a spec, or the reply to a `GET` of its table, which has the spec inside. */
function specIn(document: Json, id: TableId): Json {
  if (!isJsonObject(document) || document.type !== undefined) return document;
  if (document.errorMessage !== undefined) throw new Failure('invalid', 'is an error that a server sent, not a spec');
  const [schema, name] = [memberOf(document.id, 'schema'), memberOf(document.id, 'name')];
  if (typeof schema !== 'string' || typeof name !== 'string') return document.spec ?? document;
  const reply = `is a server's reply about ${quote(describeTable({ schema, name }))}`;
  if (schema !== id.schema || name !== id.name)
    throw new Failure(
      'invalid',
      `${reply}, but its path names ${describeTable(id)}; rename it, or keep only its "spec"`,
    );
  if (document.spec == null) throw new Failure('invalid', `${reply} that holds no spec; fetch it with ?format=spec`);
  return document.spec;
}

/** A file in a folder below a schema's gets a slash in its name, so it is refused rather than overlooked and pruned. */
function specFiles(folder: string): { id: TableId; path: string }[] {
  const schemas = entriesOf(folder).filter((name) => isFolder(join(folder, name)));
  if (!schemas.some((schema) => SCHEMAS.has(schema)))
    throw new Failure('invalid', `${folder} has no folder druid or ext; a spec belongs in <schema>/<table>.yaml`);
  return schemas.flatMap((schema) =>
    filesUnder(join(folder, schema))
      .filter((file) => SPEC_FILE.test(file))
      .map((file) => ({ id: { schema, name: file.replace(SPEC_FILE, '') }, path: join(folder, schema, file) })),
  );
}

function filesUnder(folder: string): string[] {
  return entriesOf(folder).flatMap((name) =>
    isFolder(join(folder, name)) ? filesUnder(join(folder, name)).map((file) => `${name}/${file}`) : [name],
  );
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith('.'))
      .sort();
  } catch (error) {
    throw new Failure('invalid', `cannot read ${folder}: ${messageOf(error)}`);
  }
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
