import { Module } from '@nestjs/common';
import { Exports } from '../maintenance/exports.js';
import { Retention } from '../maintenance/retention.js';
import { OperationsController } from '../../../../libs/protocols/native/maintenance.controller.js';

@Module({ controllers: [OperationsController], providers: [Exports, Retention] })
export class OperationsModule {}
