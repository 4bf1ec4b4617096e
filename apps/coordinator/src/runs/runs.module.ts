import { Module } from '@nestjs/common';
import { RestliRunsController } from './restli-runs.controller.js';
import { Rollbacks } from './rollbacks.js';
import { RunsController } from './runs.controller.js';

@Module({ controllers: [RunsController, RestliRunsController], providers: [Rollbacks] })
export class RunsModule {}
