import { Module } from '@nestjs/common';
import { EntitySearchController } from './entity-search.controller.js';
import { ReferenceRemover } from './reference-remover.js';
import { ReferencesController } from './references.controller.js';

/** The Rest.li routes that need the search index or the graph. */
@Module({ controllers: [EntitySearchController, ReferencesController], providers: [ReferenceRemover] })
export class RestliIndexModule {}
