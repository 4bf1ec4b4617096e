import type { AspectSpec, EntitySpec, Model } from '#model/registry';
import {
  annotated,
  anyObject,
  flag,
  listOf,
  long,
  mapOf,
  oneOfTexts,
  record,
  ref,
  text,
  type Schema,
} from './parts.js';
import type { SchemaNames } from './schema-names.js';

const WRAPPERS = ['AspectRequest_v2', 'AspectResponse_v2'] as const;

const stamp = record({ time: long, actor: text });

/** The schemas around aspects that do not depend on the model. */
const SHARED: Record<string, Schema> = {
  SystemMetadata_v2: record({
    'runId?': text,
    'lastRunId?': text,
    'pipelineName?': text,
    'lastObserved?': long,
    'version?': annotated(text, { description: 'For `If-Version-Match`. Ignored in a request.' }),
    'aspectModified?': stamp,
    'properties?': mapOf(text),
  }),
  Headers_v2: annotated(mapOf(text), { description: 'Conditions, such as `If-Version-Match`.' }),
  Patch_v2: record({
    patch: listOf(
      record({
        op: oneOfTexts('add', 'remove', 'replace', 'move', 'copy', 'test'),
        path: text,
        'from?': text,
        'value?': {},
      }),
    ),
    'arrayPrimaryKeys?': mapOf(listOf(text)),
    'forceGenericPatch?': flag,
  }),
  PatchRequest_v3: record({
    value: ref('Patch_v2'),
    'systemMetadata?': ref('SystemMetadata_v2'),
    'headers?': ref('Headers_v2'),
  }),
  EntityPatch_v3: { ...record({ urn: text }), additionalProperties: ref('PatchRequest_v3') },
  EntitySelection_v3: {
    ...record({ urn: text }),
    description: 'Each other key names an aspect to read; without any, all are read.',
    additionalProperties: record({ 'headers?': ref('Headers_v2') }),
  },
  Entity_v3: {
    ...record({ urn: text }),
    description: 'An entity of any type. Each other key names an aspect.',
    additionalProperties: record({ value: anyObject, 'systemMetadata?': ref('SystemMetadata_v2') }),
  },
  Facet_v3: record({ field: text, aggregations: mapOf(long) }),
};

/** The request and response schemas of every aspect and entity type. v3 has the same shapes, and uses them too. */
export function wrapperSchemas(model: Model, names: SchemaNames): Record<string, Schema> {
  return Object.fromEntries([
    ...[...model.aspects.values()].flatMap((aspect) => aspectSchemas(aspect, names)),
    ...[...model.entities.values()].flatMap((entity) => entitySchemas(entity, names)),
    ...Object.entries(SHARED),
  ]);
}

function aspectSchemas({ record: type }: AspectSpec, names: SchemaNames): [string, Schema][] {
  const [name, alias] = [names.type(type.name), names.alias(type.name)];
  const wrapper = { value: ref(name), 'systemMetadata?': ref('SystemMetadata_v2') };
  const auditStamp = annotated(stamp, { description: 'Only in v3, with `systemMetadata=true`.' });
  return [
    [`${name}AspectRequest_v2`, record({ ...wrapper, 'headers?': ref('Headers_v2') })],
    [`${name}AspectResponse_v2`, record({ ...wrapper, 'auditStamp?': auditStamp })],
    ...(alias ? ['', ...WRAPPERS].map((suffix): [string, Schema] => [alias + suffix, ref(name + suffix)]) : []),
  ];
}

function entitySchemas(entity: EntitySpec, names: SchemaNames): [string, Schema][] {
  const name = names.entity(entity.name);
  const aspects = [...new Set([entity.keyAspect, ...entity.aspects.values()])];
  const flat = (wrapper: (typeof WRAPPERS)[number]): Schema => {
    const fields = aspects.map((aspect): [string, Schema] => [
      `${aspect.name}?`,
      ref(names.type(aspect.record.name) + wrapper),
    ]);
    return annotated(record({ urn: text, ...Object.fromEntries(fields) }), { description: entity.doc });
  };
  const page = { 'scrollId?': text, entities: listOf(ref(`${name}EntityResponse_v2`)) };
  return [
    [`${name}EntityRequest_v2`, flat('AspectRequest_v2')],
    [`${name}EntityResponse_v2`, flat('AspectResponse_v2')],
    [`Scroll${name}EntityResponse_v2`, record(page)],
    [`Scroll${name}EntityResponse_v3`, record({ ...page, facets: listOf(ref('Facet_v3')), totalCount: long })],
  ];
}
