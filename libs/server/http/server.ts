import 'reflect-metadata';
import type { Server as TlsServer } from 'node:tls';
import { setFlagsFromString } from 'node:v8';
import type { INestApplicationContext, LoggerService } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { Command } from 'commander';
import { Failure, LIMITS, messageOf } from '#base/errors';
import { createLogger, type Logger } from '#base/logger';
import { readSettings, withSettings, type Role, type Settings } from '#server/settings';
import { limitBodiesInFlight } from './admission.js';
import { CertificateFiles } from './certificate.js';
import { errorHandler, type ErrorHandler } from './error-reply.js';
import { useExactJson } from './json-body.js';
import { PlatformModule } from './platform.module.js';
import { protocolModule, type App, type Protocol } from './protocol.js';
import { logRoutes } from './route-table.js';
import { Shutdown } from './shutdown.js';

export interface Server {
  readonly url: string;
  readonly app: INestApplicationContext;
  close(): Promise<void>;
}

const MAX_HEADER_BYTES = 64 * 1024;
const SHUTDOWN_TIMEOUT_MS = 20_000;
const IDLE_CHECK_MS = 100;

class RootModule {}

/** Starts one HTTP server that speaks the app's protocols. */
export async function startServer(settings: Settings, { ports, protocols }: App): Promise<Server> {
  const logger = createLogger(settings.logLevel);
  const onError = errorHandler(protocols, logger);
  const { tlsCert, tlsKey } = settings;
  const certificate = tlsCert && tlsKey ? new CertificateFiles(tlsCert, tlsKey) : undefined;
  const adapter = createAdapter(protocols, onError, certificate);
  certificate?.keepCurrent(adapter.getInstance().server as unknown as TlsServer, logger);
  logRoutes(adapter.getInstance(), logger);
  const mounted = protocols.map((protocol) => protocolModule(protocol, settings.role, ports));
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: RootModule, imports: [PlatformModule.with(settings, logger, protocols), ...mounted] },
    adapter,
    {
      bodyParser: false,
      abortOnError: false,
      logger: nestLogger(logger),
    },
  );
  app.useGlobalFilters({
    catch: (error: unknown, host) =>
      onError(error, host.switchToHttp().getRequest(), host.switchToHttp().getResponse()),
  });
  const close = (): Promise<void> => {
    app.get(Shutdown).begin();
    // A connection whose request ends after this would otherwise be kept alive, and hold the stop up.
    const closing = setInterval(() => app.getHttpServer().closeIdleConnections(), IDLE_CHECK_MS);
    return app.close().finally(() => clearInterval(closing));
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
  app: App,
  prepare?: (server: Server) => Promise<void>,
): Promise<Server> {
  // Left alone, V8 lets the heap reach four times what is in use before it collects. A lone coordinator has memory to
  // spare, and under a bulk ingest would otherwise spend a fifth of its time on collecting.
  setFlagsFromString(`--heap-growing-percent=${settings.role === 'coordinator' ? 200 : 50}`);
  const server = await startServer(settings, app);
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
export async function runApp(role: Role, app: App): Promise<void> {
  try {
    await runServer(readSettings(role, withSettings(new Command(role), role).parse().opts()), app);
  } catch (error) {
    exitWith(error);
  }
}

function exitWith(error: unknown): never {
  console.error(error instanceof Failure ? `cadastre: ${error.message}` : error);
  process.exit(1);
}

function createAdapter(
  protocols: readonly Protocol[],
  onError: ErrorHandler,
  certificate?: CertificateFiles,
): FastifyAdapter {
  const http = { maxHeaderSize: MAX_HEADER_BYTES };
  const adapter = new FastifyAdapter({
    bodyLimit: LIMITS.requestBytes,
    // A sender that stalls in mid-body must give back its share of the memory for bodies.
    requestTimeout: 120_000,
    ...(certificate ? { https: { ...http, ...certificate.read() } } : { http }),
    routerOptions: { maxParamLength: MAX_HEADER_BYTES, ignoreTrailingSlash: true },
    // A client whose base URL ends in a slash sends two.
    rewriteUrl: ({ method, url = '/' }: { method?: string; url?: string }) =>
      protocols.reduce((each, { rewriteUrl }) => rewriteUrl?.(method, each) ?? each, url.replace(/^\/+/, '/')),
    frameworkErrors: onError,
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
