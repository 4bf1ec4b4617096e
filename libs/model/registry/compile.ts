import { createHash } from 'node:crypto';
import { stringifyJson } from '#base/json';
import type { RecordType } from '#model/pdl';
import { annotationReader } from './annotations/aspect-annotations.js';
import { aspectHeader } from './annotations/aspect-header.js';
import type { FaultListener } from './annotations/leaf-finder.js';
import { stringOption } from './annotations/options.js';
import { UrnReferences, type KeyShape } from './check/urn-reference.js';
import { Validators } from './check/validators.js';
import { keyOf, urnOf } from './entity-key.js';
import type { AspectSpec, EntityDefinition, EntitySpec, Model, ModelDefinition } from './model.js';
import { TypeIndex } from './type-index.js';

/** Prepares a definition for use. A logged definition always compiles: `loadModel` is where mistakes are refused. */
export function compileModel(definition: ModelDefinition, onFault: FaultListener = () => undefined): Model {
  const types = new TypeIndex(definition.types);
  const aspects = compileAspects(definition, types, onFault);
  const entities = new Map(definition.entities.map((entity) => [entity.name, compileEntity(entity, aspects)]));
  const byLowerCase = new Map([...entities].map(([name, entity]) => [name.toLowerCase(), entity]));
  const byRecord = new Map([...aspects.values()].map((aspect) => [aspect.record.name, aspect]));
  return {
    definition,
    fingerprint: createHash('sha256').update(stringifyJson(definition)).digest('hex'),
    entities,
    aspects,
    entity: (name) => entities.get(name) ?? byLowerCase.get(name.toLowerCase()),
    aspectOfRecord: (recordName) => byRecord.get(recordName),
    resolve: (type) => types.resolve(type),
    isUrn: (type) => types.urnTyperef(type) !== undefined,
  };
}

function compileAspects(
  definition: ModelDefinition,
  types: TypeIndex,
  onFault: FaultListener,
): Map<string, AspectSpec> {
  const records = new Map(
    Object.entries(definition.aspects).map(([name, recordName]) => [name, types.named(recordName) as RecordType]),
  );
  const keys = new Map<string, KeyShape>(
    definition.entities.map(({ name, keyAspect }) => [
      name.toLowerCase(),
      { entityName: name, fields: records.get(keyAspect)?.fields ?? [] },
    ]),
  );
  const validators = new Validators(types, new UrnReferences(types, keys));
  const annotationsOf = annotationReader(types, onFault);
  const aspects = new Map<string, AspectSpec>();
  for (const [name, record] of records) {
    const header = aspectHeader(record);
    const annotations = annotationsOf(record.name);
    aspects.set(name, {
      name,
      record,
      timeseries: header.type === 'timeseries',
      clockField: stringOption(header.clockField),
      ...annotations,
      check: validators.checker({ kind: 'reference', name: record.name }, annotations.relationships),
    });
  }
  return aspects;
}

function compileEntity(entity: EntityDefinition, all: ReadonlyMap<string, AspectSpec>): EntitySpec {
  const aspectNamed = (name: string): AspectSpec => {
    const aspect = all.get(name);
    if (!aspect) throw new Error(`the model has no schema for the aspect ${name} of ${entity.name}`);
    return aspect;
  };
  const keyAspect = aspectNamed(entity.keyAspect);
  return {
    name: entity.name,
    doc: entity.doc,
    category: entity.category,
    keyAspect,
    aspects: new Map([entity.keyAspect, ...entity.aspects].map((name) => [name, aspectNamed(name)])),
    keyOf: (urn) => keyOf(entity.name, keyAspect, urn),
    urnOf: (key) => urnOf(entity.name, keyAspect, key),
  };
}
