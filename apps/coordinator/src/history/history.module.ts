import { Module } from '@nestjs/common';
import { HistoryController } from '../../../../libs/protocols/native/history.controller.js';
import { History } from './history.js';
import { TimelineController } from '../../../../libs/protocols/openapi/reads/timeline.controller.js';

@Module({ controllers: [HistoryController, TimelineController], providers: [History] })
export class HistoryModule {}
