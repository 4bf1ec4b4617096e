import { Module } from '@nestjs/common';
import { Exports } from '../maintenance/exports.js';
import { Forgetting } from '../maintenance/retention.js';
import { OperationsController } from '../../../../libs/protocols/native/maintenance.controller.js';

@Module({ controllers: [OperationsController], providers: [Exports, Forgetting] })
export class OperationsModule {}
