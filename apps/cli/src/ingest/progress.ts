import cliProgress from 'cli-progress';
import type { Source } from './sources.js';
import { countsLine, emptyTally, type Tally } from './tally.js';

export interface Progress {
  readonly update: (bytesRead: number, tally: Tally) => void;
  readonly stop: () => void;
}

/** Draws on standard error, and only if that is a terminal. A pipe has no known size, so it gets the counts alone. */
export function startProgress(sources: readonly Source[]): Progress {
  const total = sources.reduce((sum, { bytes = NaN }) => sum + bytes, 0);
  const format = total > 0 ? '{bar} {percentage}%  {counts}' : '{counts}';
  const options = { format, barsize: 24, clearOnComplete: true, linewrap: true, gracefulExit: false };
  const bar = new cliProgress.SingleBar(options, cliProgress.Presets.shades_classic);
  bar.start(total || 1, 0, { counts: countsLine(emptyTally()) });
  return {
    update: (bytesRead, tally) => bar.update(total > 0 ? bytesRead : 0, { counts: countsLine(tally) }),
    stop: () => bar.stop(),
  };
}
