import { Failure } from '#base/errors';
import type { Client } from '../client.js';
import type { Source } from '../ingest/sources.js';
import { allows, type Allowance } from './allow-file.js';
import { breaksOf } from './breaks.js';
import { Lookups } from './lookups.js';
import type { NameMap } from './name-map.js';
import { tryFiles } from './proposed-change.js';
import { ReachFinder } from './reach.js';
import { removedFromPipeline } from './removed-entities.js';
import { Remarks, type GateReport, type JudgedBreak } from './report.js';
import { suggestMaps } from './suggest-map.js';
import { withoutGuessedSchemas } from './unbuilt-models.js';

export interface GateInput {
  readonly sources: readonly Source[];
  readonly map: NameMap;
  readonly pipeline?: string;
  readonly allowances: readonly Allowance[];
}

/** Judges files without storing them. A failure on the way is part of the report, which a pull request shows. */
export async function gate(client: Client, readInput: () => Promise<GateInput>): Promise<GateReport> {
  const [remarks, lookups] = [new Remarks(), new Lookups(client)];
  let judged: Pick<GateReport, 'breaks' | 'suggestedMaps'> = { breaks: [], suggestedMaps: [] };
  try {
    judged = await judge(await readInput(), lookups, remarks);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    remarks.doubt('The gate stopped', error.message);
  }
  if (client.behind !== undefined)
    remarks.doubt('The broker is behind the log, and may not know a reader', `changes missing: ${client.behind}`);
  const doubts = remarks.list('doubts');
  const blocks = judged.breaks.some(({ status }) => status === 'blocking');
  const verdict = blocks ? 'fail' : doubts.length > 0 ? 'unknown' : 'pass';
  return { verdict, ...judged, doubts, warnings: remarks.list('warnings'), displayNames: lookups.displayNames };
}

async function judge(
  { sources, map, pipeline, allowances }: GateInput,
  lookups: Lookups,
  remarks: Remarks,
): Promise<Pick<GateReport, 'breaks' | 'suggestedMaps'>> {
  const { client } = lookups;
  const change = withoutGuessedSchemas(await tryFiles(client, sources, map, remarks), remarks);
  for (const rule of map.unused()) remarks.warn('A --map rule fits no name in the files', rule);
  const suggestedMaps = await suggestMaps(client, change);
  if (suggestedMaps.length > 0) {
    remarks.warn(
      'New datasets match known ones under another name, and were not compared with them. If they come from a CI build, add',
      suggestedMaps.map((rule) => `--map ${rule}`).join(' '),
    );
  }

  const absent = pipeline === undefined ? [] : await removedFromPipeline(pipeline, change, lookups, remarks);
  const found = await breaksOf(change, absent, lookups);
  const finder = new ReachFinder(change, found, lookups);
  const breaks: JudgedBreak[] = [];
  for (const broken of found.all) {
    const reach = await finder.of(broken);
    const allowance = allowances.find((entry) => allows(entry, broken));
    const isContained = reach.affected.length === 0;
    if (isContained && reach.truncated && !allowance)
      remarks.doubt('Too much lies downstream to follow it all', broken.urn);
    const status = isContained ? 'contained' : allowance ? 'allowed' : 'blocking';
    breaks.push({ ...broken, status, reason: allowance?.reason, ...reach });
  }

  for (const entry of allowances.filter((each) => !found.all.some((broken) => allows(each, broken))))
    remarks.warn(
      'An entry of the allow file fits no break',
      `${entry.place}: ${entry.asset} ${entry.column ?? ''}`.trim(),
    );
  if (breaks.length > 0) {
    const { limited, actor = '' } = await client.call('GET /api/v1/whoami', {});
    if (limited) remarks.warn('Readers that this caller may not read are not counted', actor);
  }
  return { breaks, suggestedMaps };
}
