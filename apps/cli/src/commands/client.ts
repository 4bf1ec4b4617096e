import type { Command } from 'commander';
import { registerChanges } from './changes.js';
import { registerExport } from './export.js';
import { registerGet } from './get.js';
import { registerHistory } from './history.js';
import { registerIngest } from './ingest.js';
import { registerLineage } from './lineage.js';
import { registerPurge, registerTrim } from './purge-and-trim.js';
import { registerRejections } from './rejections.js';
import { registerRuns } from './runs.js';
import { registerSearch } from './search.js';
import { registerVerify } from './verify.js';

export function registerClientCommands(program: Command): void {
  registerIngest(program);
  registerGet(program);
  registerSearch(program);
  registerLineage(program);
  registerHistory(program);
  registerChanges(program);
  registerRuns(program);
  registerRejections(program);
  registerVerify(program);
  registerPurge(program);
  registerTrim(program);
  registerExport(program);
}
