import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { compileModel, loadModel } from '#model/registry';
import { python } from '../support/datahub.js';
import { ROOT } from '../support/server.js';

const PRINT_SCHEMAS = `
import importlib.resources, json
files = (importlib.resources.files("datahub.metadata") / "schemas").iterdir()
schemas = [json.loads(file.read_text()) for file in files if file.name.endswith(".avsc")]
print(json.dumps([schema for schema in schemas if "Aspect" in schema]).replace(".pegasus2avro", ""))
`;

const ANNOTATIONS = [
  'Searchable',
  'SearchableRef',
  'Relationship',
  'TimeseriesField',
  'TimeseriesFieldCollection',
  'UrnValidation',
];
/** These tune Elasticsearch, and the built-in model leaves them out. */
const INDEX_TUNING = [
  'v3',
  'searchTier',
  'searchLabel',
  'searchIndexed',
  'entityFieldName',
  'eagerGlobalOrdinals',
  'includeQueryEmptyAggregation',
];

const model = compileModel(loadModel([]).definition);
const isTableType = (name) => name.startsWith('druid');
const entities = [...model.entities.values()].filter(({ name }) => !isTableType(name));
const OWN_ASPECTS = ['twinDecisions', 'runSummary', 'lastRunResult', 'openLineageState'];
const sharedAspectsOf = (entity) => [...entity.aspects.values()].filter(({ name }) => !OWN_ASPECTS.includes(name));
const aspects = [...new Set(entities.flatMap(sharedAspectsOf))];

let theirs;
beforeAll(async () => {
  const schemas = JSON.parse((await python(PRINT_SCHEMAS)).stdout);
  theirs = new Map(schemas.map((schema) => [schema.Aspect.name, schema]));
}, 600_000);

it('has 38 entity types and 143 aspects in models/core', () => {
  const core = parse(readFileSync(join(ROOT, 'models/core/entity-registry.yml'), 'utf8')).entities;
  const names = new Set(core.flatMap(({ keyAspect, aspects }) => [keyAspect, ...aspects]));
  expect([core.length, names.size]).toEqual([38, 143]);
  expect(aspects.map(({ name }) => name)).toEqual(expect.arrayContaining([...names, 'apiSignature']));
});

it.each(entities.map((entity) => [entity.name, entity]))("gives %s the client's key and aspects", (name, entity) => {
  const { keyForEntity, entityAspects } = theirs.get(entity.keyAspect.name).Aspect;
  const shared = entityAspects.filter((aspect) => aspects.some((ours) => ours.name === aspect));
  expect(keyForEntity).toBe(name);
  expect(
    sharedAspectsOf(entity)
      .map((aspect) => aspect.name)
      .sort(),
  ).toEqual([entity.keyAspect.name, ...shared].sort());
});

it.each(aspects.map((aspect) => [aspect.name, aspect]))("has the client's %s, field by field", (name, aspect) => {
  const schema = theirs.get(name);
  expect(aspect.timeseries).toBe(schema.Aspect.type === 'timeseries');
  expect(describeOurs(aspect.record)).toMatchObject(describeTheirs(schema));
  expect(aspect.record.doc).toBeTruthy();
});

/** Both sides become the same plain tree. Avro marks only some URNs, so ours may have a mark where theirs has none. */
function describeOurs(type) {
  const resolved = model.resolve(type);
  switch (resolved.kind) {
    case 'record':
      return {
        record: resolved.name,
        fields: resolved.fields.map((field) => ({
          ...factsOf(field.name, field.optional === true, field.default, field.properties ?? {}),
          type: describeOurs(withoutLoneUnion(field)),
          urn: urnTypeOf(field.type),
        })),
      };
    case 'enum':
      return { enum: resolved.name, symbols: resolved.symbols.map(({ name }) => name) };
    case 'array':
      return { items: describeOurs(resolved.items) };
    case 'map':
      return { values: describeOurs(resolved.values) };
    case 'union':
      return resolved.members.map((member) => describeOurs(member.type));
    default:
      return resolved.kind;
  }
}

/** Avro cannot tell an optional union of one member from that member. */
function withoutLoneUnion({ type, optional }) {
  const { members } = model.resolve(type);
  return optional && members?.length === 1 ? members[0].type : type;
}

function urnTypeOf(type) {
  const leaf = type.kind === 'array' ? type.items : type;
  return model.isUrn(leaf) ? leaf.name.split('.').at(-1) : undefined;
}

/** Avro defines a type where it is first used, and names it from then on. */
function describeTheirs(type, namespace = '', defined = new Map()) {
  const qualified = (name, within) => (name.includes('.') ? name : `${within}.${name}`);
  if (typeof type === 'string') return defined.get(qualified(type, namespace)) ?? type;
  const within = type.namespace ?? namespace;
  const describe = (inner) => describeTheirs(inner, within, defined);
  if (Array.isArray(type)) return type.map(describe);
  if (type.items) return { items: describe(type.items) };
  if (type.values) return { values: describe(type.values) };

  // Avro has a union with aliases as a record of optional members.
  if (type.fields?.at(-1)?.name === 'fieldDiscriminator')
    return type.fields.slice(0, -1).map((member) => describe(member.type[1]));

  const name = qualified(type.name, within);
  const describeField = (field) => {
    const optional = Array.isArray(field.type) && field.type.includes('null');
    const members = optional ? field.type.filter((member) => member !== 'null') : [field.type];
    return {
      ...factsOf(field.name, optional, field.default, field),
      type: describe(members.length === 1 ? members[0] : members),
      ...(field.Urn && { urn: field.Urn }),
    };
  };
  defined.set(
    name,
    type.symbols ? { enum: name, symbols: type.symbols } : { record: name, fields: type.fields.map(describeField) },
  );
  return defined.get(name);
}

/** Defaults and annotations are compared as text, because `toMatchObject` would let ours have more. */
function factsOf(name, optional, byDefault, properties) {
  const annotations = Object.fromEntries(ANNOTATIONS.map((key) => [key, properties[key]]));
  const paths = Object.values(annotations.Searchable ?? {});
  if (paths.length > 1 && paths.every((path) => canonical(path) === '{}')) delete annotations.Searchable;
  return {
    name,
    optional,
    deprecated: Boolean(properties.deprecated),
    default: canonical(byDefault ?? null, { dropNulls: true }),
    annotations: canonical(annotations),
  };
}

function canonical(tree, { dropNulls = false } = {}) {
  return JSON.stringify(tree, (_key, value) => {
    if (value?.constructor?.name !== 'Object') return value;
    const entries = Object.entries(value).filter(
      ([key, inner]) => !INDEX_TUNING.includes(key) && !(dropNulls && inner === null),
    );
    return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)));
  });
}
