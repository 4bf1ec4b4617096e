import 'reflect-metadata';
import { setFlagsFromString } from 'node:v8';
import type { DynamicModule, INestApplicationContext, LoggerService, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { Command } from 'commander';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure, LIMITS, messageOf } from '#base/errors';
import { readSettings, withSettings, type Role, type Settings } from '#server/settings';
import { limitBodiesInFlight } from './admission.js';
import { replyWithError } from './error-reply.js';
import { useExactJson } from './json-body.js';
import { createLogger, type Logger } from '#base/logger';
import { PlatformModule } from './platform.module.js';
import { RouteTable } from './route-table.js';
import { routableUrl } from './route.js';
import { Shutdown } from './shutdown.js';

type Modules = readonly (Type | DynamicModule)[];

export interface Server {
  readonly url: string;
  readonly app: INestApplicationContext;
  close(): Promise<void>;
}

const MAX_HEADER_BYTES = 64 * 1024;
const SHUTDOWN_TIMEOUT_MS = 20_000;

class RootModule {}

/** Starts one HTTP server that holds the given modules. */
export async function startServer(settings: Settings, modules: Modules): Promise<Server> {
  const logger = createLogger(settings.logLevel);
  const adapter = createAdapter(logger);
  const platform = PlatformModule.with(settings, logger, new RouteTable(adapter.getInstance()));
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: RootModule, imports: [platform, ...modules] },
    adapter,
    {
      bodyParser: false,
      abortOnError: false,
      logger: nestLogger(logger),
    },
  );
  app.useGlobalFilters({
    catch: (error: unknown, host) =>
      replyWithError(error, host.switchToHttp().getRequest(), host.switchToHttp().getResponse(), logger),
  });
  const close = (): Promise<void> => {
    app.get(Shutdown).begin();
    return app.close();
  };
  try {
    await app.listen(settings.port, settings.host);
  } catch (error) {
    await close();
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new Failure(
      'conflict',
      `port ${settings.port} is in use: stop what listens there, or choose another with --port`,
    );
  }
  return { url: await app.getUrl(), app, close };
}

/** Runs a server as this process's job, until SIGINT or SIGTERM. `prepare` runs before the address is printed. */
export async function runServer(
  settings: Settings,
  modules: Modules,
  prepare?: (server: Server) => Promise<void>,
): Promise<Server> {
  // Left alone, V8 lets the heap reach four times what is in use before it collects. A lone coordinator has memory to
  // spare, and under a bulk ingest would otherwise spend a fifth of its time on collecting.
  setFlagsFromString(`--heap-growing-percent=${settings.role === 'coordinator' ? 200 : 50}`);
  const server = await startServer(settings, modules);
  let stopping: Promise<void> | undefined;
  const stop = (): void => {
    setTimeout(() => process.exit(1), SHUTDOWN_TIMEOUT_MS).unref();
    stopping ??= server.close().then(() => process.exit(0), exitWith);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  await prepare?.(server);
  console.log(`Cadastre${settings.role === 'serve' ? '' : ` ${settings.role}`} is listening on ${server.url}`);
  return server;
}

/** The whole of an app's own `main.ts`, which `nest start` runs. */
export async function runApp(role: Role, modules: Modules): Promise<void> {
  try {
    await runServer(readSettings(role, withSettings(new Command(role), role).parse().opts()), modules);
  } catch (error) {
    exitWith(error);
  }
}

function exitWith(error: unknown): never {
  console.error(error instanceof Failure ? `cadastre: ${error.message}` : error);
  process.exit(1);
}

function createAdapter(logger: Logger): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: LIMITS.requestBytes,
    // A sender that stalls in mid-body must give back its share of the memory for bodies.
    requestTimeout: 120_000,
    http: { maxHeaderSize: MAX_HEADER_BYTES },
    routerOptions: { maxParamLength: MAX_HEADER_BYTES, ignoreTrailingSlash: true },
    rewriteUrl: ({ method, url = '/' }: { method?: string; url?: string }) => routableUrl(method, url),
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply) =>
      replyWithError(error, request, reply, logger),
  });
  useExactJson(adapter.getInstance());
  limitBodiesInFlight(adapter.getInstance());
  return adapter;
}

/** Whatever stops a start is thrown to the caller as well, so Nest's own report of it is kept for debugging. */
function nestLogger(logger: Logger): LoggerService {
  const debug = (message: unknown): void => logger.debug(messageOf(message));
  return { log: debug, error: debug, warn: (message: unknown) => logger.warn(messageOf(message)) };
}
