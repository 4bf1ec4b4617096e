import { jsonEquals } from '#base/json';
import { groupBy } from '#base/multimap';
import type { LoggedChange } from '#core/api';
import { diffAspect, type Difference } from '#core/diff';
import { counted, lastStep, words } from '../ui/names.js';

export type DiffedChange = Pick<
  LoggedChange,
  'kind' | 'urn' | 'aspectName' | 'value' | 'previousValue' | 'erased' | 'withheld'
>;

export interface Line extends Pick<Difference, 'op' | 'description' | 'breaking'> {
  readonly aspectName: string;
  /** Whether it is bookkeeping, which tells a reader little. */
  readonly quiet?: boolean;
  /** Texts too long to quote in the sentence. */
  readonly texts?: { readonly before?: string; readonly after?: string };
}

const LONG_TEXT = 60;
/** Fields that the server works out from others, whose differences would say the same thing twice. */
const DERIVED = new Map([
  ['ownership', /^ownerTypes\b/],
  ['druidTableSpec', /^(visibleColumns|name|dataset|updateTime|creationTime)\b/],
]);

/** Whether the entity itself came or went. Every other change beside it follows from that. */
export function isWholeEntity({ aspectName, value, previousValue, erased }: DiffedChange): boolean {
  return !erased && aspectName.endsWith('Key') && (value === undefined) !== (previousValue === undefined);
}

/** Connectors end a run by saying of each new entity that it is not removed. */
export function isFirstStatus({ aspectName, value, previousValue, erased }: DiffedChange): boolean {
  return !erased && aspectName === 'status' && !previousValue && jsonEquals(value, { removed: false });
}

/** One line for each difference: first what may break readers, last a count of each timeseries' points. */
export function linesOf(changes: readonly DiffedChange[]): Line[] {
  const isPoint = ({ kind }: DiffedChange): boolean => kind === 'point' || kind === 'deletePoints';
  const edits = changes.filter((change) => !isPoint(change)).flatMap(editLines);
  const series = groupBy(changes.filter(isPoint), ({ kind, aspectName }) => `${kind} ${aspectName}`);
  const points = [...series.values()].map((group): Line => {
    const { kind, aspectName = '' } = group[0] ?? {};
    const isAdded = kind === 'point';
    return {
      op: isAdded ? 'added' : 'removed',
      aspectName,
      description: `${counted(group.length, 'timeseries point')} ${isAdded ? 'recorded' : 'deleted'}`,
    };
  });
  const rank = ({ aspectName, breaking, quiet }: Line): number =>
    aspectName.endsWith('Key') ? 0 : breaking ? 1 : quiet ? 3 : 2;
  return [...edits.sort((a, b) => rank(a) - rank(b)), ...points];
}

function editLines(change: DiffedChange): Line[] {
  const { kind, aspectName, value, previousValue, erased, withheld } = change;
  const only = (op: Line['op'], description: string, marks?: Pick<Line, 'breaking' | 'quiet'>): Line[] => [
    { op, description, aspectName, ...marks },
  ];
  if (kind === 'purge') return only('removed', 'purged from all history');
  if (withheld !== undefined)
    return only('changed', 'its values are withheld, because they are hidden from you or a plugin failed');
  if (erased === 'trimmed')
    return only(value ? 'changed' : 'removed', `${value ? 'changed' : 'deleted'}; the value before it was trimmed`);
  if (!value && !previousValue) return only('changed', 'its values have been erased');
  if (isFirstStatus(change)) return only('added', 'marked as present', { quiet: true });
  const all = diffAspect(change);
  if (isWholeEntity(change))
    return only(value ? 'added' : 'removed', value ? 'created' : 'deleted', { breaking: all[0]?.breaking });
  const differences = all.filter(({ audit, path }) => !audit && !DERIVED.get(aspectName)?.test(path));
  if (differences.length > 0) return differences.map((each) => lineOf(each, aspectName));
  const fields = [...new Set(all.map(({ path }) => lastStep(path)))].slice(0, 3).join(', ');
  return only('changed', fields ? `only bookkeeping changed: ${fields}` : 'written again', { quiet: true });
}

function lineOf({ op, path, description, breaking, column, ...values }: Difference, aspectName: string): Line {
  const [before, after] = [values.before, values.after].map((value) => (typeof value === 'string' ? value : undefined));
  const isLong = [before, after].some(
    (text) => text !== undefined && text.length > LONG_TEXT && !text.startsWith('urn:'),
  );
  if (values.item?.noun === 'owner')
    return {
      op,
      aspectName,
      description: description.replace(/(?<=` \()[A-Z_]+(?=\))/, (role) => words(role).toLowerCase()),
    };
  if (!isLong || breaking) return { op, description, breaking, aspectName };
  const subject = column === undefined ? path : `${lastStep(path)} of column \`${column}\``;
  return { op, description: `${subject} ${op}`, aspectName, texts: { before, after } };
}
