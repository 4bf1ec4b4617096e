import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { encodeUrnPart, formatUrn, partsOf } from '#base/urn';
import { useAddress, useAsOf } from '../address.js';
import { columnEdgesQuery } from '../api/lineage.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Segments } from '../ui/controls.js';
import { guessName } from '../ui/names.js';
import { Loading } from '../ui/states.js';
import { ImpactList } from './impact-list.js';
import { LineageGraph } from './lineage-graph.js';

const DEPTHS = [1, 2, 3];
/** In a window narrower than this, two hops each way are too small to read. */
const NARROW = 1000;
const RESET = { toggle: undefined, more: undefined, find: undefined };

export default function LineagePanel({ entity: { urn } }: EntityProps): ReactNode {
  const address = useAddress();
  const { columns, truncated, error } = useLinkedColumns(urn);
  const column = address.get('column');
  const chosen = column === undefined ? undefined : guessName(columnUrn(urn, column));
  const start = column === undefined ? urn : (columns?.get(chosen ?? '') ?? columnUrn(urn, column));
  const names = [...new Set([...(columns?.keys() ?? []), ...(chosen ? [chosen] : [])])].sort();
  const isImpact = address.get('view') === 'impact';
  const depth =
    DEPTHS.find((each) => String(each) === address.get('depth')) ?? (innerWidth < NARROW ? 1 : 2) + (column ? 1 : 0);
  const direction = address.get('direction') === 'upstream' ? 'upstream' : 'downstream';

  function content(): ReactNode {
    if (column && !columns) return <Loading />;
    return isImpact ? <ImpactList start={start} direction={direction} /> : <LineageGraph start={start} depth={depth} />;
  }

  return (
    <div className="stack tight">
      <div className="row wrap">
        <Segments
          label="View"
          options={[
            [false, 'Graph'],
            [true, 'Impact'],
          ]}
          value={isImpact}
          onChange={(impact) => address.replace({ view: impact ? 'impact' : undefined, ...RESET })}
        />
        {names.length > 0 && (
          <select
            className="column"
            aria-label="Column"
            value={chosen ?? ''}
            onChange={({ target }) => address.replace({ column: target.value, ...RESET })}
          >
            <option value="">No column chosen</option>
            {names.map((name) => (
              <option key={name} value={name}>
                Column: {name}
              </option>
            ))}
          </select>
        )}
        <span className="grow" />
        {isImpact ? (
          <Segments
            label="Direction"
            options={[
              ['upstream', 'Upstream'],
              ['downstream', 'Downstream'],
            ]}
            value={direction}
            onChange={(value) => address.replace({ direction: value })}
          />
        ) : (
          <Segments
            label="Depth"
            options={DEPTHS.map((hops) => [hops, hops === 1 ? '1 hop' : `${hops} hops`])}
            value={depth}
            onChange={(value) => address.replace({ depth: value, ...RESET })}
          />
        )}
      </div>
      {truncated && (
        <p className="notice warning">
          This has more column lineage than can be read, so some columns and their links are missing here.
        </p>
      )}
      {error && <p className="notice warning">The columns could not be read: {error.message}</p>}
      {content()}
    </div>
  );
}

function columnUrn(parent: string, column: string): string {
  return formatUrn('schemaField', [parent, encodeUrnPart(column)]);
}

/** The URNs of the columns that have lineage, by plain name. Connectors spell one path in several ways. */
function useLinkedColumns(urn: string): {
  columns?: ReadonlyMap<string, string>;
  truncated?: boolean;
  error: Error | null;
} {
  const { data, error } = useQuery(columnEdgesQuery(urn, useAsOf()));
  const ends = data?.edges.flatMap(({ upstream, downstream }) => [upstream, downstream]) ?? (error ? [] : undefined);
  const own = ends && [...new Set(ends)].filter((end) => partsOf(end)[0] === urn);
  return { columns: own && new Map(own.map((end) => [guessName(end), end])), truncated: data?.truncated, error };
}
