import type { Command } from 'commander';
import { registerChanges } from './changes.js';
import { registerGet } from './get.js';
import { registerHistory } from './history.js';
import { registerIngest } from './ingest.js';
import { registerLineage } from './lineage.js';
import { registerRejections } from './rejections.js';
import { registerSearch } from './search.js';

export function registerClientCommands(program: Command): void {
  registerIngest(program);
  registerGet(program);
  registerSearch(program);
  registerLineage(program);
  registerHistory(program);
  registerChanges(program);
  registerRejections(program);
}
