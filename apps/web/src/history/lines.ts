import { diffAspect, type Difference } from '#diff';
import type { LoggedChange } from '../api/log.js';
import { groupBy } from '../group-by.js';
import { counted } from '../ui/names.js';

export type DiffedChange = Pick<LoggedChange, 'kind' | 'urn' | 'aspectName' | 'value' | 'previousValue'>;

export interface Line extends Pick<Difference, 'op' | 'description' | 'breaking'> {
  readonly aspectName: string;
  /** Texts too long to quote in the sentence. */
  readonly texts?: { readonly before?: string; readonly after?: string };
}

const LONG_TEXT = 60;
/** Fields that the server works out from others, whose differences would say the same thing twice. */
const DERIVED = new Map([
  ['ownership', /^ownerTypes\b/],
  ['druidTableSpec', /^(visibleColumns|name|dataset|updateTime|creationTime)\b/],
]);

export function isCreation({ aspectName, value, previousValue }: DiffedChange): boolean {
  return aspectName.endsWith('Key') && value !== undefined && previousValue === undefined;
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
  const rank = ({ aspectName, breaking }: Line): number => (aspectName.endsWith('Key') ? 0 : breaking ? 1 : 2);
  return [...edits.sort((a, b) => rank(a) - rank(b)), ...points];
}

function editLines(change: DiffedChange): Line[] {
  const { kind, aspectName, value, previousValue } = change;
  const only = (op: Line['op'], description: string): Line[] => [{ op, description, aspectName }];
  if (kind === 'purge') return only('removed', 'purged from all history');
  if (!value && !previousValue) return only('changed', 'its values have been erased');
  if (aspectName.endsWith('Key')) return value ? only('added', 'created') : only('removed', 'deleted');
  const differences = diffAspect(change).filter(({ audit, path }) => !audit && !DERIVED.get(aspectName)?.test(path));
  return differences.length > 0
    ? differences.map((each) => lineOf(each, aspectName))
    : only('changed', 'written again, with nothing new to show');
}

function lineOf({ op, path, description, breaking, column, ...values }: Difference, aspectName: string): Line {
  const [before, after] = [values.before, values.after].map((value) => (typeof value === 'string' ? value : undefined));
  const isLong = [before, after].some(
    (text) => text !== undefined && text.length > LONG_TEXT && !text.startsWith('urn:'),
  );
  if (!isLong || breaking) return { op, description, breaking, aspectName };
  const subject = column === undefined ? path : `${path.slice(path.lastIndexOf('.') + 1)} of column \`${column}\``;
  return { op, description: `${subject} ${op}`, aspectName, texts: { before, after } };
}
