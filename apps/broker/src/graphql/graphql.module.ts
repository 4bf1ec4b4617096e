import { Module } from '@nestjs/common';
import { GraphqlController } from '../../../../libs/protocols/graphql/graphql.controller.js';

@Module({ controllers: [GraphqlController] })
export class GraphqlModule {}
