import type { ReactNode } from 'react';
import { scopeOf, type Measured } from '#core/profile';
import type { Long, NamedPoint } from '../api/timeseries.js';
import { nameLabel, viewsOf } from '../profile/asset-names.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { EntityLink } from '../ui/links.js';
import { words } from '../ui/names.js';
import { scopeLabel, utcTime } from './figures.js';

/** A connector reports many at once, so the last one reported need not be the last one that happened. */
export const MAX_OPERATIONS = 200;

export interface Operation extends Measured {
  readonly timestampMillis: Long;
  readonly lastUpdatedTimestamp?: Long;
  readonly operationType?: string;
  readonly customOperationType?: string;
  readonly actor?: string;
}

type Update = NamedPoint<Omit<Operation, 'timestampMillis'>>;

/** The latest of the reported operations, and of the times at which the sources say that the table was modified. */
export function LastUpdate({ entity, operations }: EntityProps & { operations: NamedPoint<Operation>[] }): ReactNode {
  const updates: Update[] = [
    ...viewsOf(entity).flatMap(({ urn, lastModified }) => (lastModified ? { urn, time: Number(lastModified) } : [])),
    ...operations.map((operation) => ({
      ...operation,
      time: Number(operation.lastUpdatedTimestamp ?? operation.time),
    })),
  ];
  const last = updates.sort((a, b) => a.time - b.time).at(-1);
  if (!last) return null;
  const details = [
    last.customOperationType ?? (last.operationType && words(last.operationType)),
    scopeOf(last) !== 'table' && scopeLabel(last),
    nameLabel(entity, last.urn),
  ].filter(Boolean);
  return (
    <p className="row wrap">
      <span>
        Last updated <strong>{utcTime(last.time)}</strong>
      </span>
      <span className="muted">
        {details.length > 0 && `(${details.join(', ')})`}
        {last.actor && ' by'}
      </span>
      {last.actor && <EntityLink urn={last.actor} />}
    </p>
  );
}
