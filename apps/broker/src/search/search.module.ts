import { Module } from '@nestjs/common';
import { SearchController } from '../../../../libs/protocols/native/search.controller.js';

@Module({ controllers: [SearchController] })
export class SearchModule {}
