import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Download, Waypoints } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { assetOf, entityTypeOf } from '#base/urn';
import type { LineageReply } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { useAddress, useAsOf } from '../address.js';
import { useNames } from '../api/entities.js';
import { WALK_LIMIT, walkQuery } from '../api/lineage.js';
import { useRegistry } from '../registry/entity-registry.js';
import { previewQuery, usePreview } from '../registry/use-entity.js';
import { Chips } from '../ui/chip.js';
import { FindBox } from '../ui/controls.js';
import { counted, guessName } from '../ui/names.js';
import { EntityPreview } from '../ui/preview.js';
import { Empty, Failed, Loaded } from '../ui/states.js';
import { TableHead } from '../ui/table-head.js';
import { finder } from './finding.js';

type Reached = LineageReply['nodes'][number];

const PAGE_SIZE = 50;
const isColumn = (urn: string): boolean => entityTypeOf(urn) === 'schemaField';

/** Everything upstream or downstream at any distance, with its owners. */
export function ImpactList({ start, direction }: { start: string; direction: LineageDirection }): ReactNode {
  const walk = useQuery(walkQuery(start, { direction, asOf: useAsOf() }));
  return <Loaded query={walk}>{(data) => <ImpactTable walk={data} direction={direction} />}</Loaded>;
}

function ImpactTable({ walk, direction }: { walk: LineageReply; direction: LineageDirection }): ReactNode {
  const [maxShown, setMaxShown] = useState(PAGE_SIZE);
  const find = useAddress().get('find') ?? '';
  const names = useNames(find ? walk.nodes.map(({ urn }) => urn) : []);
  const isFound = finder(find, names.data);
  const reached = walk.nodes.filter(({ urn, distance }) => distance > 0 && isFound(urn));
  if (walk.nodes.length <= 1) return <Empty icon={Waypoints} title={`Nothing is ${direction}`} />;
  return (
    <>
      {names.error && <Failed error={names.error} retry={names.refetch} />}
      {walk.truncated && (
        <p className="notice warning">
          This list and its export stop at the nearest {WALK_LIMIT.toLocaleString()} entities.
        </p>
      )}
      <div className="row">
        <h2 className="section-title grow">
          {counted(reached.length, 'entity')} {direction}
        </h2>
        <FindBox label="Find by name" />
        <ExportButton reached={reached} fileName={`${direction}${walk.truncated ? '-truncated' : ''}.csv`} />
      </div>
      <div className="panel">
        <table className="impact">
          <TableHead headings={['Entity', 'Hops', 'Owners']} />
          <tbody>
            {reached.slice(0, maxShown).map((node) => (
              <Row key={node.urn} {...node} />
            ))}
          </tbody>
        </table>
      </div>
      {reached.length > maxShown && (
        <button className="button more" onClick={() => setMaxShown(maxShown + 2 * PAGE_SIZE)}>
          Show more
        </button>
      )}
    </>
  );
}

function Row({ urn, distance }: Reached): ReactNode {
  const { owners } = usePreview(assetOf(urn));
  return (
    <tr>
      <td>
        <EntityPreview urn={urn} variant="node" />
      </td>
      <td>{distance}</td>
      <td>
        {owners.length > 0 ? <Chips urns={owners.map(({ owner }) => owner)} /> : <span className="muted">None</span>}
      </td>
    </tr>
  );
}

function ExportButton({ reached, fileName }: { reached: readonly Reached[]; fileName: string }): ReactNode {
  const registry = useRegistry();
  const client = useQueryClient();
  const exporting = useMutation({
    mutationFn: async () => {
      const impacts = reached.map(async ({ urn, distance }) => {
        const entity = await client.fetchQuery(previewQuery(registry, assetOf(urn)));
        return { urn, distance, entity, column: isColumn(urn) ? guessName(urn) : undefined };
      });
      const [{ impactCsv }, loaded] = await Promise.all([import('./impact-csv.js'), Promise.all(impacts)]);
      download(fileName, impactCsv(loaded));
    },
  });
  return (
    <>
      {exporting.error && <Failed error={exporting.error} />}
      <button className="button" disabled={exporting.isPending} onClick={() => exporting.mutate()}>
        <Download size={14} />
        Export CSV
      </button>
    </>
  );
}

function download(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
