import { Module, type DynamicModule } from '@nestjs/common';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { Logger } from '#base/logger';
import { Backpressure, LiveModel } from '#core/catalog';
import { Authenticator, FileAuthenticator, NO_AUTH } from '#server/auth';
import { Settings } from '#server/settings';
import { Authentication } from './auth/authentication.js';
import { KeyReaders } from './key-readers.js';
import { Protocols, type Protocol } from './protocol.js';
import { Readiness } from './readiness.js';
import { Shutdown } from './shutdown.js';
import { StatusController } from './status.controller.js';

/** What every server has, whichever apps it runs. It is the only global module. */
@Module({ controllers: [StatusController], providers: [Authentication] })
export class PlatformModule {
  static with(settings: Settings, logger: Logger, protocols: readonly Protocol[]): DynamicModule {
    const metrics = new Registry();
    collectDefaultMetrics({ register: metrics, eventLoopMonitoringPrecision: 500 });
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Logger, useValue: logger },
      { provide: Registry, useValue: metrics },
      { provide: Protocols, useValue: protocols },
      {
        provide: Authenticator,
        useFactory: () => (settings.auth ? new FileAuthenticator(settings.auth, logger) : NO_AUTH),
      },
      Backpressure,
      KeyReaders,
      LiveModel,
      Readiness,
      Shutdown,
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
