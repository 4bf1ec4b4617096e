import type { Layer } from '../layer.js';
import { assertions } from './assertions.js';
import { documents } from './documents.js';
import { ENTRY_TYPE } from './edit.js';
import { events } from './events.js';
import { labels } from './labels.js';
import { lineage } from './lineage.js';
import { owners } from './owners.js';
import { properties } from './properties.js';
import { RESOURCE_TYPES } from './resource.js';
import { statements } from './statements.js';
import { updates } from './updates.js';
import { vocabulary } from './vocabulary.js';

export const MUTATIONS: readonly Layer[] = [
  { types: ENTRY_TYPE + RESOURCE_TYPES },
  ...labels,
  owners,
  statements,
  ...updates,
  vocabulary,
  properties,
  lineage,
  assertions,
  events,
  documents,
];
