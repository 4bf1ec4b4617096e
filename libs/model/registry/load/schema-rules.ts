import type { FaultListener } from '../annotations/leaf-finder.js';
import { Validators } from '../check/validators.js';
import type { AspectSpec, EntitySpec, Model } from '../model.js';
import { TypeIndex } from '../type-index.js';

/** Finds what would let a model load and then fail on a write. */
export function checkSchemaRules(model: Model, onFault: FaultListener): void {
  checkDefaults(model, onFault);
  for (const aspect of model.aspects.values()) checkTimeFields(aspect, model, onFault);
  for (const entity of model.entities.values()) checkKey(entity, model, onFault);
}

function checkDefaults({ definition }: Model, onFault: FaultListener): void {
  const validators = new Validators(new TypeIndex(definition.types));
  for (const type of definition.types) {
    for (const field of type.kind === 'record' ? type.fields : []) {
      const [problem] = field.default === undefined ? [] : validators.checker(field.type)(field.default).problems;
      if (!problem) continue;
      const where = problem.path && ` at ${problem.path}`;
      onFault(
        { typeName: type.name, member: field.name },
        `the default of ${field.name} does not fit its type${where}: ${problem.message}`,
      );
    }
  }
}

function checkTimeFields({ record, timeseries, clockField }: AspectSpec, model: Model, onFault: FaultListener): void {
  const longNamed = (name: string) =>
    record.fields.find((field) => field.name === name && model.resolve(field.type).kind === 'long');
  const timestamp = longNamed('timestampMillis');
  if (timeseries && (!timestamp || timestamp.optional)) {
    onFault(
      { typeName: record.name },
      'a timeseries aspect needs the field timestampMillis: include com.linkedin.timeseries.TimeseriesAspectBase',
    );
  }
  if (clockField !== undefined && !longNamed(clockField))
    onFault({ typeName: record.name }, 'clockField must name a field of type long');
}

function checkKey({ name, keyAspect: { record, timeseries } }: EntitySpec, model: Model, onFault: FaultListener): void {
  if (record.fields.length === 0) onFault({ typeName: record.name }, `the key of ${name} needs at least one field`);
  if (timeseries) onFault({ typeName: record.name }, `the key of ${name} cannot be a timeseries aspect`);
  for (const field of record.fields) {
    if (['string', 'enum'].includes(model.resolve(field.type).kind)) continue;
    onFault(
      { typeName: record.name, member: field.name },
      `${field.name} is part of the URN of ${name}, so it must be a string, a URN or an enum`,
    );
  }
}
