import { counted } from '#base/plurals';
import { entityTypeOf } from '#base/urn';
import { nameIn } from '../lineage/labels.js';
import type { GateReport, JudgedBreak } from './report.js';

/** The verdict in one sentence, which holds nothing from the files or the catalog. */
export function summaryOf({ verdict, breaks, suggestedMaps }: GateReport): string {
  const having = (status: JudgedBreak['status']): JudgedBreak[] => breaks.filter((each) => each.status === status);
  if (verdict === 'unknown') return 'Failed: cannot tell whether this change breaks anything';
  if (verdict === 'fail') {
    const blocking = having('blocking');
    const assets = new Set(blocking.flatMap(({ affected }) => affected.map(({ urn }) => urn)));
    const count = `${blocking.some(({ truncated }) => truncated) ? 'at least ' : ''}${counted(assets.size, 'asset')}`;
    const subject = counted(blocking.length, 'breaking change reaches', 'breaking changes reach');
    return `Failed: ${subject} ${count} outside this change`;
  }
  const [allowed, contained] = [having('allowed').length, having('contained').length];
  const parts = [
    ...(allowed > 0 ? [`${counted(allowed, 'breaking change is', 'breaking changes are')} allowed`] : []),
    ...(contained > 0
      ? [`${counted(contained, 'breaking change reaches', 'breaking changes reach')} nothing outside this change`]
      : []),
  ];
  const caveat =
    suggestedMaps.length > 0 ? ', but new datasets were not compared with the known ones that they match' : '';
  return `Passed: ${parts.join(', and ') || 'no breaking change'}${caveat}`;
}

/** The line of an allow file that accepts a break. */
export function allowanceOf({ urn, column }: JudgedBreak): string {
  const quoted = (text: string): string => (/^\w[\w.-]*$/.test(text) ? text : JSON.stringify(text));
  const asset = entityTypeOf(urn) === 'dataset' ? nameIn(urn) : urn;
  return `- { asset: ${quoted(asset)}${column === undefined ? '' : `, column: ${quoted(column)}`} }`;
}

/** The first items, and how many are left out. */
export function firstOf<Item>(items: readonly Item[], max: number): [shown: Item[], more: string[]] {
  return [items.slice(0, max), items.length > max ? [`and ${items.length - max} more`] : []];
}
