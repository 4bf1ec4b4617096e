import { Controller, Get, Query } from '@nestjs/common';
import type { Principal } from '#core/access';
import { LiveModel, Search, type BrowsePage, type EntitySummary, type SearchPage } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { searchSchema, type SearchSchema } from '#core/indexing';
import { readAutocompleteQuery, readBrowseQuery, readSearchQuery } from './search-input.js';

@Controller('api/v1')
export class SearchController {
  constructor(
    private readonly index: Search,
    private readonly liveModel: LiveModel,
  ) {}

  @Get('search')
  @IndexRead('native')
  search(@Caller() principal: Principal, @Query() query: unknown): Promise<SearchPage> {
    return this.index.search(readSearchQuery(this.schema, query), principal);
  }

  @Get('autocomplete')
  @IndexRead('native')
  async autocomplete(@Caller() principal: Principal, @Query() query: unknown): Promise<{ results: EntitySummary[] }> {
    return { results: await this.index.autocomplete(readAutocompleteQuery(this.schema, query), principal) };
  }

  @Get('browse')
  @IndexRead('native')
  browse(@Caller() principal: Principal, @Query() query: unknown): Promise<BrowsePage> {
    return this.index.browse(readBrowseQuery(this.schema, query), principal);
  }

  private get schema(): SearchSchema {
    return searchSchema(this.liveModel.current.model);
  }
}
