import { nameOf, type DatasetName } from '../names/dataset-names.js';
import type { Mapping } from '../names/mapping.js';
import type { DatasetFacets, ExactLineage, LineageInput } from './schema.js';

/** Some columns of an output, and those that they are made from. */
export type ColumnSources = {
  columns: string[];
  inputs: [dataset: string, column: string][];
  operation?: string;
};

/** What feeds one dataset, whatever else its job reads. */
export type Upstreams = { inputs: string[]; columns: ColumnSources[] };

export function fromColumnLineage(facet: NonNullable<DatasetFacets['columnLineage']>): ExactLineage {
  const fields = Object.entries(facet.fields ?? {}).map(([column, { inputFields, transformationType }]) => {
    const older = transformationType ? [{ type: transformationType }] : [];
    const inputs = inputFields.map((input) =>
      input.transformations.length > 0 ? input : { ...input, transformations: older },
    );
    return [column, { inputs }] as const;
  });
  return { inputs: facet.dataset, fields: Object.fromEntries(fields) };
}

/** `declared` are the columns of its schema. An input that has a field and no column, such as a filter's, affects them all. */
export function upstreamsOf(
  { inputs = [], fields = {} }: ExactLineage,
  output: DatasetName,
  declared: readonly string[],
  mapping: Mapping,
): Upstreams {
  const names = new Map<string, DatasetName>();
  const sourcesOf = (columns: string[], sent: readonly LineageInput[]): ColumnSources[] => {
    const read = new Map<string, [string, string]>();
    const operations = new Set<string>();
    for (const { type, namespace, name, field, transformations } of sent) {
      if (type === 'JOB' || namespace === undefined || name === undefined) continue;
      const input = names.get(`${namespace}\0${name}`) ?? nameOf({ namespace, name }, mapping);
      names.set(`${namespace}\0${name}`, input);
      if (!field) continue;
      read.set(`${input.urn}\0${input.column(field)}`, [input.urn, input.column(field)]);
      for (const each of transformations) operations.add([each.type, each.subtype].filter(Boolean).join(':'));
    }
    const operation = [...operations].filter(Boolean).sort().join(',') || undefined;
    return read.size === 0 || columns.length === 0 ? [] : [{ columns, inputs: [...read.values()], operation }];
  };

  const traced = Object.entries(fields).filter(([column]) => column !== '');
  const all = new Set([...declared, ...traced.map(([column]) => output.column(column))]);
  const columns = [
    ...traced.flatMap(([column, entry]) => sourcesOf([output.column(column)], entry.inputs)),
    ...sourcesOf([...all], inputs),
  ];
  return { inputs: [...new Set([...names.values()].map(({ urn }) => urn))], columns };
}

/** Whether the event's own job is among its sources, so that all that the job reads feeds it. */
export function isFedByOwnJob({ inputs = [] }: ExactLineage): boolean {
  return inputs.some(({ type, name }) => type === 'JOB' && name === undefined);
}
