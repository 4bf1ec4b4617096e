import { Injectable } from '@nestjs/common';
import { didYouMean, Failure, quote } from '#base/errors';
import { parseStored } from '#base/json';
import { groupBy } from '#base/multimap';
import type { Principal } from '#core/access';
import { LiveModel, Pipelines, type PipelinePage, type PipelineQuery } from '#core/catalog';
import { statementsIn } from '#core/sources';
import { CurrentAuthors, Database, type Authored } from '#storage/postgres';

@Injectable()
export class LocalPipelines extends Pipelines {
  private readonly authors: CurrentAuthors;

  constructor(
    database: Database,
    private readonly liveModel: LiveModel,
  ) {
    super();
    this.authors = new CurrentAuthors(database);
  }

  async entities({ readScope }: Principal, { name, entityType, cursor, limit }: PipelineQuery): Promise<PipelinePage> {
    const { entities: types } = this.liveModel.current.model;
    if (!types.has(entityType)) {
      const hint = didYouMean(entityType, types.keys());
      throw new Failure('invalid', `entityType: ${quote(entityType)} is not an entity type.${hint}`);
    }
    const page = [...groupBy(await this.authors.page(readScope, entityType, cursor, limit), ({ urn }) => urn)];
    const entities = page.flatMap(([urn, stored]) => {
      const aspects = stored.filter((aspect) => isStatedBy(aspect, name)).map(({ aspectName }) => aspectName);
      return aspects.length === 0 || stored.some(isSoftDelete) ? [] : [{ urn, aspects }];
    });
    return { entities, cursor: page[limit - 1]?.[0] };
  }
}

function isStatedBy(aspect: Authored, pipeline: string): boolean {
  if (aspect.value === null) return false;
  const statements = statementsIn({ ...aspect, pointId: '', version: 0 });
  return statements.some(({ kind, name }) => kind === 'pipeline' && name === pipeline);
}

function isSoftDelete({ aspectName, value }: Authored): boolean {
  return aspectName === 'status' && value !== null && parseStored(value).removed === true;
}
