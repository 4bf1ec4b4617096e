import { groupBy } from '#base/multimap';
import { counted } from '#base/plurals';
import type { ProposalResult } from '#core/api';
import { indented } from '../terminal/words.js';
import type { Entry, FileFault } from './entries.js';

/** Memory stays bounded however many proposals go wrong; the counts are always whole. */
const MAX_KEPT = 10_000;
const MAX_REASONS_SHOWN = 50;
const PLACES_PER_REASON = 3;
const MAX_RUNS_SHOWN = 3;

export interface Remark extends Pick<Entry, 'file' | 'line' | 'urn' | 'aspectName'> {
  readonly message: string;
}

/** How an ingest went. It is also the shape of `--json`. */
export interface Tally {
  applied: number;
  unchanged: number;
  rejected: number;
  readonly runIds: string[];
  readonly rejections: Remark[];
  readonly warnings: Remark[];
  readonly brokenFiles: FileFault[];
  /** Why the ingest ended before its files did. */
  stopped?: string;
}

export function emptyTally(): Tally {
  return { applied: 0, unchanged: 0, rejected: 0, runIds: [], rejections: [], warnings: [], brokenFiles: [] };
}

export function count(tally: Tally, entry: Entry, result: ProposalResult): void {
  const { urn = entry.urn, aspectName = entry.aspectName } = result;
  const keep = (remarks: Remark[], message: string): void => {
    if (remarks.length < MAX_KEPT) remarks.push({ file: entry.file, line: entry.line, urn, aspectName, message });
  };
  tally[result.status]++;
  if (result.status === 'rejected') keep(tally.rejections, result.error ?? 'rejected');
  for (const warning of result.warnings ?? []) keep(tally.warnings, warning);
  const isNewRun = 'runId' in entry && result.status === 'applied' && !tally.runIds.includes(entry.runId);
  if (isNewRun && tally.runIds.length < MAX_KEPT) tally.runIds.push(entry.runId);
}

export function succeeded({ rejected, brokenFiles, stopped }: Tally): boolean {
  return rejected === 0 && brokenFiles.length === 0 && stopped === undefined;
}

export function countsLine({ applied, unchanged, rejected }: Tally): string {
  return `${applied} applied, ${unchanged} unchanged, ${rejected} rejected`;
}

export function runsLine({ runIds }: Tally): string[] {
  const more = runIds.length > MAX_RUNS_SHOWN ? ` and ${runIds.length - MAX_RUNS_SHOWN} more` : '';
  return runIds.length > 0
    ? [`${runIds.length > 1 ? 'Runs' : 'Run'}: ${runIds.slice(0, MAX_RUNS_SHOWN).join(', ')}${more}`]
    : [];
}

export function faultLine({ file, line, column, error }: FileFault): string {
  return `${[file, line, column].filter((part) => part !== undefined).join(':')}: ${error}`;
}

/** Each reason once, with the first places that it applies to. */
export function reasonLines(label: string, remarks: readonly Remark[]): string[] {
  const reasons = groupBy(remarks, ({ message }) => message);
  const lines = [...reasons].slice(0, MAX_REASONS_SHOWN).flatMap(([message, places]) => {
    const more = places.length > PLACES_PER_REASON ? [`and ${places.length - PLACES_PER_REASON} more`] : [];
    return [`${label}: ${message}`, ...indented([...places.slice(0, PLACES_PER_REASON).map(placeLine), ...more])];
  });
  const hidden = reasons.size - MAX_REASONS_SHOWN;
  return hidden > 0 ? [...lines, `and ${counted(hidden, 'other reason')}; --json lists them`] : lines;
}

function placeLine({ file, line, urn, aspectName }: Remark): string {
  return [`${file}:${line}`, urn, aspectName].filter(Boolean).join('  ');
}
