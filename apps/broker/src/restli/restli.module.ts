import { Module } from '@nestjs/common';
import { EntitySearchController } from '../../../../libs/protocols/restli/entity-search.controller.js';
import { ReferenceRemover } from '../references/reference-remover.js';
import { ReferencesController } from '../../../../libs/protocols/restli/references.controller.js';

/** The Rest.li routes that need the search index or the graph. */
@Module({ controllers: [EntitySearchController, ReferencesController], providers: [ReferenceRemover] })
export class RestliIndexModule {}
