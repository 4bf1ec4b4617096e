import { LiveModel, Questions, Search } from '#core/catalog';
import { searchSchema, type SearchSchema } from '#core/indexing';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';
import { searchQueryOf, selectionOf } from './search-input.js';

export const SearchController = controller(
  { index: Search, questions: Questions, live: LiveModel },
  {
    'GET /api/v1/search': ({ principal, input }, { index, live }) =>
      index.search(searchQueryOf(schemaOf(live), input), principal),

    'GET /api/v1/ask'({ principal, input }, { questions, live }) {
      const { entityTypes, filter } = selectionOf(schemaOf(live), { ...input, includeDeleted: false, merge: true });
      return questions.ask({ text: input.q, entityTypes, filter, limit: input.limit }, principal);
    },

    async 'GET /api/v1/autocomplete'({ principal, input }, { index, live }) {
      const query = { ...selectionOf(schemaOf(live), input), text: input.q, limit: input.limit };
      return { results: await index.autocomplete(query, principal) };
    },

    'GET /api/v1/browse': ({ principal, input: { path, limit, cursor, ...input } }, { index, live }) =>
      index.browse({ ...selectionOf(schemaOf(live), input), path, limit, cursor }, principal),
  },
  { facts: IndexRead('native') },
);

function schemaOf({ current }: LiveModel): SearchSchema {
  return searchSchema(current.model);
}
