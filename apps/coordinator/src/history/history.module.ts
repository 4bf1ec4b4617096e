import { Module } from '@nestjs/common';
import { HistoryController } from './history.controller.js';
import { History } from './history.js';
import { TimelineController } from './timeline.controller.js';

@Module({ controllers: [HistoryController, TimelineController], providers: [History] })
export class HistoryModule {}
