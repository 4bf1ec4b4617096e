import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '#base/errors';
import type { Json } from '#base/json';
import { readSpec, requireLegalId, SCHEMAS, tableUrn, type DeclaredTable, type TableId } from '#core/tables';
import { BrokenFile, readRecords } from '#protocols/datahub-wire/files';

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
      tables.push({ id, spec: readSpec(id.schema, await readDocument(path)) });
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
