import { Module, type DynamicModule } from '@nestjs/common';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { Backpressure, LiveModel } from '#core/catalog';
import { Settings } from '#server/settings';
import { AuthModule } from './auth/index.js';
import { Logger } from '#base/logger';
import { Readiness } from './readiness.js';
import { RouteTable } from './route-table.js';
import { Shutdown } from './shutdown.js';
import { StatusController } from './status.controller.js';

/** What every server has, whichever apps it runs. */
@Module({ imports: [AuthModule], controllers: [StatusController] })
export class PlatformModule {
  static with(settings: Settings, logger: Logger, routes: RouteTable): DynamicModule {
    const metrics = new Registry();
    collectDefaultMetrics({ register: metrics, eventLoopMonitoringPrecision: 500 });
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Logger, useValue: logger },
      { provide: Registry, useValue: metrics },
      { provide: RouteTable, useValue: routes },
      Backpressure,
      LiveModel,
      Readiness,
      Shutdown,
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
