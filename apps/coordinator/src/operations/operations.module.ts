import { Module } from '@nestjs/common';
import { Exports } from './exports.js';
import { Forgetting } from './forgetting.js';
import { OperationsController } from './operations.controller.js';

@Module({ controllers: [OperationsController], providers: [Exports, Forgetting] })
export class OperationsModule {}
