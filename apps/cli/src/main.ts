#!/usr/bin/env node
// `run.ts` and all that it imports, as rolldown.config.js joins them.
import '#bundle';
