import { useQuery } from '@tanstack/react-query';
import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AffectedAsset, ImpactReply } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { useAddress, useAsOf } from '../address.js';
import { impactQuery } from '../api/lineage.js';
import { Chips } from '../ui/chip.js';
import { FindBox } from '../ui/controls.js';
import { GradualList } from '../ui/gradual-list.js';
import { counted } from '../ui/names.js';
import { EntityPreview } from '../ui/preview.js';
import { Empty, Loaded } from '../ui/states.js';
import { TableHead } from '../ui/table-head.js';
import { AccessNote } from './access-note.js';
import { finder } from './finding.js';
import { ImpactExport } from './impact-export.js';
import { namerOf, reasonOf } from './impact-names.js';

interface Question {
  readonly column?: string;
  readonly direction: LineageDirection;
}

/** Every asset that an asset or one of its columns reaches, at any distance, with its owners. */
export function ImpactList({ urn, ...question }: Question & { urn: string }): ReactNode {
  const impact = useQuery(impactQuery(urn, { ...question, asOf: useAsOf() }));
  return <Loaded query={impact}>{(data) => <Impact impact={data} {...question} />}</Loaded>;
}

function Impact({ impact, column, direction }: Question & { impact: ImpactReply }): ReactNode {
  const isFound = finder(useAddress().get('find') ?? '', new Map(Object.entries(impact.displayNames ?? {})));
  const nameOf = namerOf(impact);
  const assets = impact.assets.filter(({ names }) => names.some(isFound));
  const traced = assets.filter((asset) => asset.traced);
  const untraced = assets.filter((asset) => !asset.traced);
  if (impact.assets.length === 0 && !impact.truncated)
    return (
      <Empty icon={Waypoints} title={`Nothing is known ${direction}${column ? ` of ${column}` : ''}`}>
        <AccessNote />
      </Empty>
    );
  return (
    <>
      {impact.truncated && (
        <p className="notice warning">
          This list and its export stop at the nearest {counted(impact.assets.length, 'entity')}.
        </p>
      )}
      <div className="row wrap">
        <h2 className="section-title grow">
          {counted(traced.length, 'entity')} {direction}
          {column && ` of ${column}`}
          {untraced.length > 0 && `, and perhaps ${untraced.length.toLocaleString()} more`}
        </h2>
        <FindBox label="Find by name" />
        <ImpactExport
          assets={assets}
          nameOf={nameOf}
          isOfColumn={column !== undefined}
          fileName={`${direction}${impact.truncated ? '-truncated' : ''}.csv`}
        />
      </div>
      <AssetTable assets={traced} detail={column ? ['Columns', ({ columns }) => columns.join(', ')] : undefined} />
      {untraced.length > 0 && (
        <section className="stack tight" aria-labelledby="untraced">
          <h2 id="untraced" className="section-title">
            Not traced
          </h2>
          <p className="muted">Column lineage is missing on the way to these, so any of them may be affected.</p>
          <AssetTable assets={untraced} detail={['Why', (asset) => reasonOf(asset, nameOf)]} />
        </section>
      )}
      <AccessNote />
    </>
  );
}

interface AssetTableProps {
  readonly assets: readonly AffectedAsset[];
  readonly detail?: readonly [heading: string, textOf: (asset: AffectedAsset) => string];
}

function AssetTable({ assets, detail }: AssetTableProps): ReactNode {
  if (assets.length === 0) return null;
  return (
    <GradualList items={assets}>
      {(shown) => (
        <div className="panel">
          <table className="impact">
            <TableHead headings={['Entity', 'Hops', 'Owners', ...(detail ? [detail[0]] : [])]} />
            <tbody>
              {shown.map((asset) => (
                <tr key={asset.urn}>
                  <td>
                    <EntityPreview urn={asset.urn} names={asset.names} variant="node" />
                  </td>
                  <td>{asset.distance}</td>
                  <td>
                    {asset.owners.length > 0 ? <Chips urns={asset.owners} /> : <span className="muted">None</span>}
                  </td>
                  {detail && <td className="impact-detail">{detail[1](asset)}</td>}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </GradualList>
  );
}
