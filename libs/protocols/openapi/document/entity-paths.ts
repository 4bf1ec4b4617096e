import type { JsonObject } from '#base/json';
import type { AspectSpec, EntitySpec } from '#model/registry';
import type { Version } from '../bodies.js';
import { json, listOf, operationOf, parameter, ref, type Operation, type Paths } from './parts.js';
import type { SchemaNames } from './schema-names.js';

/** One entity type's routes in one version of the API. */
interface Family {
  readonly version: Version;
  readonly entity: EntitySpec;
  readonly name: string;
  readonly base: string;
  readonly operation: (verb: string, rest: Omit<Operation, 'tag' | 'id'>) => JsonObject;
}

const shared = (...names: string[]): JsonObject[] => names.map((name) => parameter(`${name}_v2`));
const PRESENT = { 204: { description: 'It exists.' }, 404: { description: 'It does not exist.' } };
const DELETED = { 200: { description: 'It is gone, or was not there.' } };
const ACCEPTED = { 202: { description: 'Committed, with `async=true`.' } };

export function entityPaths(entity: EntitySpec, names: SchemaNames, version: Version): Paths {
  const name = names.entity(entity.name);
  const family: Family = {
    version,
    entity,
    name,
    base: `/openapi/${version}/entity/${entity.name.toLowerCase()}`,
    operation: (verb, rest) => operationOf({ ...rest, tag: entity.name, id: `${verb.replace('{}', name)}_${version}` }),
  };
  const ofAspects = [...entity.aspects.values()].map((aspect) => aspectPath(family, aspect, names));
  return { ...collectionPaths(family), ...memberPath(family), ...Object.fromEntries(ofAspects) };
}

function collectionPaths({ version, name, base, operation }: Family): Paths {
  const entities = listOf(ref(`${name}EntityResponse_v2`));
  const writing = [parameter(`Async_${version}`), ...shared('SystemMetadata')];
  const get = operation('scroll{}', {
    summary: 'Scroll through entities',
    parameters: shared(
      `${name}Aspects`,
      'ScrollQuery',
      'PaginationCount',
      'ScrollId',
      'SortBy',
      'SortOrder',
      'IncludeSoftDelete',
      'SystemMetadata',
    ),
    replies: { 200: json('One page.', ref(`Scroll${name}EntityResponse_${version}`)) },
  });
  const post = operation('create{}', {
    summary: 'Write aspects of entities',
    parameters: [...writing, ...shared('CreateIfNotExists', 'CreateIfEntityNotExists')],
    body: listOf(ref(`${name}EntityRequest_v2`)),
    replies: { 200: json('The aspects as stored.', entities), 202: json('The aspects as sent.', entities) },
  });
  if (version === 'v2') return { [base]: { get, post } };

  const patch = operation('patch{}', {
    summary: 'Patch aspects of entities',
    parameters: writing,
    body: listOf(ref('EntityPatch_v3')),
    replies: {
      200: json('The aspects as stored.', entities),
      202: json('The patches as sent.', listOf(ref('EntityPatch_v3'))),
    },
  });
  const batchGet = operation('batchGet{}', {
    summary: 'Read many entities',
    parameters: shared('SystemMetadata'),
    body: listOf(ref('EntitySelection_v3')),
    replies: { 200: json('Those that have any of the aspects.', entities) },
  });
  return { [base]: { get, post, patch }, [`${base}/batchGet`]: { post: batchGet } };
}

function memberPath({ name, base, operation }: Family): Paths {
  return {
    [`${base}/{urn}`]: {
      get: operation('get{}', {
        summary: 'Read an entity',
        parameters: shared('Urn', `${name}Aspects`, 'SystemMetadata'),
        replies: { 200: json('The entity.', ref(`${name}EntityResponse_v2`)) },
      }),
      head: operation('head{}', {
        summary: 'Test whether an entity exists',
        parameters: shared('Urn', 'IncludeSoftDelete'),
        replies: PRESENT,
      }),
      delete: operation('delete{}', {
        summary: 'Delete an entity, or some of its aspects',
        parameters: shared('Urn', `${name}Aspects`, 'Clear'),
        replies: DELETED,
      }),
    },
  };
}

function aspectPath(family: Family, aspect: AspectSpec, names: SchemaNames): [string, Paths[string]] {
  const { version, base, operation } = family;
  const name = names.type(aspect.record.name);
  const stored = json(
    'As stored.',
    ref(version === 'v2' ? `${name}AspectResponse_v2` : `${family.name}EntityResponse_v2`),
  );
  const writing = shared('Urn', 'Async', 'SystemMetadata');
  const operations = {
    get: operation(`get{}_${name}`, {
      summary: aspect.timeseries ? 'Read the newest point' : 'Read the aspect',
      parameters: shared('Urn', 'AspectVersion', 'SystemMetadata'),
      replies: { 200: json('The aspect.', ref(`${name}AspectResponse_v2`)) },
    }),
    head: operation(`head{}_${name}`, {
      summary: 'Test whether the aspect exists',
      parameters: shared('Urn', 'IncludeSoftDelete'),
      replies: PRESENT,
    }),
    post: operation(`create{}_${name}`, {
      summary: aspect.timeseries ? 'Add a point' : 'Write the aspect',
      parameters: [...writing, parameter(`CreateIfNotExists_${version}`), ...shared('CreateIfEntityNotExists')],
      body: ref(`${name}AspectRequest_v2`),
      replies: { 200: stored, ...ACCEPTED },
    }),
    delete: operation(`delete{}_${name}`, {
      summary: aspect === family.entity.keyAspect ? 'Delete the whole entity' : 'Delete the aspect',
      parameters: shared('Urn'),
      replies: DELETED,
    }),
  };
  const patch = operation(`patch{}_${name}`, {
    summary: 'Patch the aspect',
    parameters: writing,
    body: ref('Patch_v2'),
    replies: { 200: stored, ...ACCEPTED },
  });
  return [`${base}/{urn}/${aspect.name.toLowerCase()}`, aspect.timeseries ? operations : { ...operations, patch }];
}
