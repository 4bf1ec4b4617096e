import { LiveModel, Sheets } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';
import { selectionOf } from './search-input.js';

export const SheetsController = controller(
  { sheets: Sheets, live: LiveModel },
  {
    'GET /api/v1/sheet'({ principal, input }, { sheets, live }) {
      const selection = selectionOf(searchSchema(live.current.model), { ...input, includeDeleted: false, merge: true });
      return sheets.export(principal, { ...selection, text: input.q }, input.columns);
    },

    'POST /api/v1/sheet': ({ principal, input, body }, { sheets }) =>
      sheets.import(principal, { ...input, file: Buffer.from(body.file, 'base64') }),
  },
  { facts: IndexRead('native') },
);
