import { columnName } from '#base/columns';
import { assetOf, decodeUrnPart, entityTypeOf, partsOf } from '#base/urn';

/** The name in a URN, as people read it. */
export function nameIn(urn: string): string {
  const [first = urn, second = first] = partsOf(urn);
  return entityTypeOf(urn) === 'schemaField' ? columnName(second) : decodeUrnPart(second);
}

/** Such as `postgres + dbt dataset`, for the names of one asset. */
export function kindOf(names: readonly string[]): string {
  const platforms = new Set(names.map(assetOf).flatMap((name) => platformOf(name) ?? []));
  return `${[...platforms].join(' + ')} ${entityTypeOf(assetOf(names[0] ?? ''))}`.trim();
}

/** Such as `shop.orders (postgres dataset)`. */
export function labelOf({ urn, names = [urn] }: { urn: string; names?: readonly string[] }): string {
  const asset = assetOf(urn);
  return `${asset === urn ? '' : `${nameIn(urn)} of `}${nameIn(asset)} (${kindOf(names)})`;
}

function platformOf(urn: string): string | undefined {
  const [first = '', second] = partsOf(urn);
  return second === undefined ? undefined : (partsOf(first)[0] ?? first);
}
