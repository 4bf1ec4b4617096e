import { criterionOf, type Filter } from './filter.js';

/** The results that end an assertion's check. It stands by the last of them: `INIT` says only that the next check has begun. */
export const VERDICTS: readonly string[] = ['SUCCESS', 'FAILURE', 'ERROR'];

/** Of the points of `assertionRunEvent`. */
export const HAS_VERDICT: Filter = [[criterionOf({ field: 'result.type', values: VERDICTS })]];
