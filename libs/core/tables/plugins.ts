import { Failure } from '#base/errors';
import { encodeUrnPart, formatUrn } from '#base/urn';
import type { Mutator, Validator } from '#core/plugin-sdk';
import { aspectOf, specOf, type SpecAspect } from './aspect.js';
import { hiddenColumnsOf } from './datasource.js';
import { attempt, invalid } from './input.js';
import { readSpec } from './rules.js';
import type { TableSpec } from './spec.js';
import { requireLegalId, SPEC_ASPECT, tableIdOf, type TableId } from './table-id.js';

/** Holds every write of a table, by whatever route, to Druid's rules for names and specs. */
export const druidTableRules: Validator = {
  preCommit({ urn, aspectName, value }) {
    if (!value) return undefined;
    const checked = attempt(() => (aspectName === SPEC_ASPECT ? readTable(urn, value as SpecAspect) : legalId(urn)));
    return checked instanceof Failure ? checked.message : undefined;
  },
};

/** Puts a spec into its normal form, and fills in the fields that the server owns. */
export const druidTableFields: Mutator = {
  onWrite({ urn, value, previous }, { now }) {
    const table = attempt(() => readTable(urn, value as SpecAspect));
    if (table instanceof Failure) return undefined;
    const { id, spec } = table;

    const hidden = new Set(spec.type === 'datasource' ? hiddenColumnsOf(spec.properties) : []);
    return {
      ...value,
      ...aspectOf(spec),
      creationTime: previous?.creationTime ?? (Number(value.creationTime) > 0 ? value.creationTime : now),
      updateTime: value.updateTime ?? 0,
      name: id.name,
      visibleColumns: spec.columns.map(({ name }) => name).filter((name) => !hidden.has(name)),
      dataset: formatUrn('dataset', ['urn:li:dataPlatform:druid', encodeUrnPart(id.name), 'PROD']),
    };
  },
};

function readTable(urn: string, aspect: SpecAspect): { id: TableId; spec: TableSpec } {
  const id = legalId(urn);
  return { id, spec: readSpec(id.schema, specOf(aspect)) };
}

function legalId(urn: string): TableId {
  const id =
    tableIdOf(urn) ?? invalid('urn', 'percent-encode % ( ) , and ␟ in the name, in upper case, and nothing else');
  requireLegalId(id);
  return id;
}
