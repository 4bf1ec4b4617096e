import { counted } from '#base/plurals';
import { entityTypeOf } from '#base/urn';
import type { AffectedAsset, ImpactReply } from '#core/api';
import { columnUrn } from '#core/indexing';
import { table } from '../terminal/table.js';
import { csv } from './formats.js';
import { kindOf, nameIn } from './labels.js';

const OWNER_TYPES = ['corpuser', 'corpGroup'];

type Named = Pick<ImpactReply, 'assets' | 'displayNames'>;
type NameOf = (urn: string) => string;

/** What column lineage reaches, and apart from that what it cannot rule out. */
export function impactTables({ assets, displayNames }: Named): string[] {
  const nameOf = namer(displayNames);
  const traced = assets.filter((asset) => !asset.gap);
  const untraced = assets.filter((asset) => asset.gap);
  return [
    ...tableOf(traced, nameOf, 'COLUMNS', ({ columns }) => columns.join(', ')),
    ...(traced.length > 0 && untraced.length > 0 ? [''] : []),
    ...(untraced.length > 0 ? ['Not traced, and so perhaps affected:'] : []),
    ...tableOf(untraced, nameOf, 'WHY', (asset) => reasonOf(asset, nameOf)),
  ];
}

export function impactTotal({ assets, truncated }: ImpactReply): string {
  const untraced = assets.filter(({ traced }) => !traced).length;
  return [
    `${truncated ? 'At least ' : ''}${counted(assets.length - untraced, 'asset')} affected`,
    ...(untraced > 0 ? [`${untraced} not traced`] : []),
    counted(new Set(assets.flatMap(({ owners }) => owners)).size, 'owner'),
  ].join(', ');
}

export function impactCsv({ assets, displayNames }: Named): string[] {
  const nameOf = namer(displayNames);
  const rows = assets.map((asset) => [
    asset.urn,
    entityTypeOf(asset.urn),
    asset.distance,
    asset.owners.join(' '),
    nameOf(asset.urn),
    asset.owners.map(nameOf).join('; '),
    asset.columns.join('; '),
    String(asset.traced),
    reasonOf(asset, nameOf),
  ]);
  return csv([['urn', 'entityType', 'distance', 'owners', 'name', 'ownerNames', 'columns', 'traced', 'why'], ...rows]);
}

/** The server's reply, and as `affected` one entry for each column that is reached, or for the asset where none is known. */
export function impactJson(reply: ImpactReply): object {
  const affected = reply.assets.flatMap(({ urn: asset, distance, owners, columns, traced }) =>
    (columns.length > 0 ? columns.map((column) => columnUrn(asset, column)) : [asset]).map((urn) => ({
      urn,
      entityType: entityTypeOf(urn),
      distance,
      owners,
      ...(!traced && { traced }),
    })),
  );
  return { affected, ...reply };
}

function tableOf(
  assets: readonly AffectedAsset[],
  nameOf: NameOf,
  heading: string,
  detailOf: (asset: AffectedAsset) => string,
): string[] {
  const rows = assets.map((asset) => [
    asset.distance,
    `${nameOf(asset.urn)}${asset.names.length > 1 ? ` (${kindOf(asset.names)})` : ''}`,
    asset.urn,
    asset.owners.map(nameOf).join(', ') || '(no owner)',
    detailOf(asset),
  ]);
  const headings = ['HOPS', 'AFFECTED', 'URN', 'OWNERS', assets.some(detailOf) ? heading : ''];
  return rows.length > 0 ? table([headings, ...rows]) : [];
}

function reasonOf({ gap }: AffectedAsset, nameOf: NameOf): string {
  return gap ? `no column lineage from ${nameOf(gap.upstream)} to ${nameOf(gap.downstream)}` : '';
}

/** An owner that the catalog does not know keeps its URN, which is all there is to go by. */
function namer(displayNames: Named['displayNames']): NameOf {
  return (urn) => displayNames?.[urn] ?? (OWNER_TYPES.includes(entityTypeOf(urn)) ? urn : nameIn(urn));
}
