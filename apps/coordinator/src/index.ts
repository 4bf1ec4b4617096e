export { coordinator } from './app.js';
export { importLog } from './maintenance/import.js';
export { scrubDatabase } from './maintenance/scrub.js';
