import Database from 'better-sqlite3';
import type { JsonObject } from '#base/json';
import { checkUrn, compileModel, loadModel, type Model } from '#model/registry';
import type { ReadScope } from '#core/access';
import type { Criterion, SearchQuery } from '#core/catalog';
import { buildDocument, searchSchema, type SearchDocument } from '#core/indexing';
import { createSearchTables, documentStore, searchReader, type SearchReader } from './index.js';

export const coreModel = compileModel(loadModel([]).definition);

export type Aspects = Record<string, JsonObject>;

/** Puts another reader in the place of SQLite's. The documents are kept up to date. */
export type Substitute = (
  reader: SearchReader,
  model: Model,
  documents: ReadonlyMap<string, SearchDocument>,
) => SearchReader;

/** An index in memory that holds these entities. */
export function indexOf(entities: Record<string, Aspects> = {}, model: Model = coreModel, substitute?: Substitute) {
  const db = new Database(':memory:');
  createSearchTables(db);
  const [writer, own, documents] = [documentStore(db), searchReader(db, model), new Map<string, SearchDocument>()];
  const reader = substitute?.(own, model, documents) ?? own;
  const store = (urn: string, document?: SearchDocument) => {
    writer.put(urn, document);
    if (document) documents.set(urn, document);
    else documents.delete(urn);
  };
  const put = (urn: string, aspects: Aspects = {}) => {
    const checked = checkUrn(model, urn);
    if (!checked.ok) throw new Error(checked.error);
    const { entity, key } = checked.value;
    store(
      urn,
      buildDocument(searchSchema(model), urn, new Map([[entity.keyAspect.name, key], ...Object.entries(aspects)])),
    );
  };
  const search = (query: string | Partial<SearchQuery>, scope: ReadScope = null) =>
    reader.search({ limit: 100, ...(typeof query === 'string' ? { text: query } : query) }, scope);
  db.transaction(() => Object.entries(entities).forEach(([urn, aspects]) => put(urn, aspects)))();
  return {
    db,
    reader,
    put,
    search,
    remove: (urn: string) => store(urn),
    /** Best first. */
    names: (...args: Parameters<typeof search>) => search(...args).results.map(({ name }) => name),
  };
}

export const dataset = (name: string, platform = 'hive', env = 'PROD') =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},${env})`;

export const described = (description: string): Aspects => ({ datasetProperties: { description } });

export const tagList = (...tags: string[]) => ({ tags: tags.map((tag) => ({ tag: `urn:li:tag:${tag}` })) });

export const ownedBy = (user: string): Aspects => ({
  ownership: { owners: [{ owner: `urn:li:corpuser:${user}`, type: 'DATAOWNER' }] },
});

export const columns = (...fields: (string | JsonObject)[]): Aspects => ({
  schemaMetadata: { fields: fields.map((field) => (typeof field === 'string' ? { fieldPath: field } : field)) },
});

export const REMOVED: Aspects = { status: { removed: true } };

export const where = (field: string, condition: Criterion['condition'], ...values: string[]): Criterion => ({
  field,
  condition,
  values,
  negated: false,
});

export const not = (criterion: Criterion): Criterion => ({ ...criterion, negated: true });
