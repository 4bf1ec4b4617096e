export { keepOf, sourceOf, type Statement } from './statement.js';
export { checkLedger, EDIT_LEDGER_PREFIX, ledgerToRestore, statementsIn } from './ledger.js';
export { mergeWrite, replaceValue, withdrawEdits, type Merged, type Proposed, type Target } from './merge.js';
export { statedItems } from './stated-items.js';
export { undoItems, type UndoneItems } from './undo.js';
