import { Module } from '@nestjs/common';
import { RestliRunsController } from '../../../../libs/protocols/restli/runs.controller.js';
import { Rollbacks } from './rollbacks.js';
import { RunsController } from '../../../../libs/protocols/native/runs.controller.js';

@Module({ controllers: [RunsController, RestliRunsController], providers: [Rollbacks] })
export class RunsModule {}
