export { planEdits, type AssetEdit } from './edit-asset.js';
export { exportSheet } from './export-sheet.js';
export { importSheet } from './import-sheet.js';
export type { Reads } from './reads.js';
