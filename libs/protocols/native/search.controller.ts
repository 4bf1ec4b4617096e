import { Controller } from '@nestjs/common';
import { LiveModel, Search } from '#core/catalog';
import { searchSchema, type SearchSchema } from '#core/indexing';
import { IndexRead } from '#server/http';
import { Serves, type Answer, type Call } from './route.js';
import { searchQueryOf, selectionOf } from './search-input.js';

const SEARCH = 'GET /api/v1/search';
const COMPLETE = 'GET /api/v1/autocomplete';
const BROWSE = 'GET /api/v1/browse';

@Controller()
export class SearchController {
  constructor(
    private readonly index: Search,
    private readonly liveModel: LiveModel,
  ) {}

  @Serves(SEARCH)
  @IndexRead('native')
  search({ principal, input }: Call<typeof SEARCH>): Answer<typeof SEARCH> {
    return this.index.search(searchQueryOf(this.schema, input), principal);
  }

  @Serves(COMPLETE)
  @IndexRead('native')
  async autocomplete({ principal, input }: Call<typeof COMPLETE>): Answer<typeof COMPLETE> {
    const query = { ...selectionOf(this.schema, input), text: input.q, limit: input.limit };
    return { results: await this.index.autocomplete(query, principal) };
  }

  @Serves(BROWSE)
  @IndexRead('native')
  browse({ principal, input }: Call<typeof BROWSE>): Answer<typeof BROWSE> {
    const { path, limit, cursor } = input;
    return this.index.browse({ ...selectionOf(this.schema, input), path, limit, cursor }, principal);
  }

  private get schema(): SearchSchema {
    return searchSchema(this.liveModel.current.model);
  }
}
