import type { ReactNode } from 'react';
import { useAddress } from '../address.js';
import { retryFailures } from '../api/failures.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Segments } from '../ui/controls.js';
import { Failed } from '../ui/states.js';
import { ImpactList } from './impact-list.js';
import { LineageGraph } from './lineage-graph.js';
import { useColumns } from './use-columns.js';

const DEPTHS = [1, 2, 3];
/** In a window narrower than this, two hops each way are too small to read. */
const NARROW = 1000;
const RESET = { toggle: undefined, more: undefined, find: undefined };

export default function LineagePanel({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const { names, chosen: column, truncated, error } = useColumns(entity);
  const isImpact = address.get('view') === 'impact';
  const depth =
    DEPTHS.find((each) => String(each) === address.get('depth')) ?? (innerWidth < NARROW ? 1 : 2) + (column ? 1 : 0);
  const direction = address.get('direction') === 'upstream' ? 'upstream' : 'downstream';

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
            value={column ?? ''}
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
      {error && <Failed error={error} retry={retryFailures} />}
      {isImpact ? (
        <ImpactList urn={entity.urn} column={column} direction={direction} />
      ) : (
        <LineageGraph urn={entity.urn} column={column} depth={depth} />
      )}
    </div>
  );
}
