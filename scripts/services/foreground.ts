import { startKafka } from './kafka.js';
import { startPostgres } from './postgres.js';

interface Service {
  exited?(): Promise<string>;
  stop(): Promise<void>;
}

/** Takes charge of a service, which is stopped with the rest, the last started first. */
export type Keep = <T extends Service>(starting: Promise<T>) => Promise<T>;

/** Runs what `start` starts until SIGINT, SIGTERM or SIGHUP, or until one of them ends; then stops all and exits. */
export async function runInForeground(start: (keep: Keep) => Promise<void>): Promise<never> {
  const services: Promise<Service>[] = [];
  const keep: Keep = (starting) => (services.push(starting), starting);
  const failure = await new Promise<string | undefined>((end) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => end(undefined));
    start(keep).then(
      async () => {
        console.error('Running. Ctrl-C stops everything and deletes its data.');
        for (const service of await Promise.all(services))
          void service.exited?.().then((output) => end(`A service has ended:\n${output}`));
      },
      (error: Error) => end(error.message),
    );
  });
  if (failure) console.error(failure);
  while (services.length > 0) await services.pop()?.then((service) => service.stop(), noFailure);
  process.exit(failure ? 1 : 0);
}

/** A service that did not start has nothing to stop, and has been reported. */
function noFailure(): void {}

/** Starts Postgres and Kafka, and gives the settings that point Cadastre at them. */
export async function startServices(keep: Keep): Promise<Record<'CADASTRE_DATABASE_URL' | 'CADASTRE_KAFKA', string>> {
  const [postgres, kafka] = await Promise.all([keep(startPostgres()), keep(startKafka())]);
  return { CADASTRE_DATABASE_URL: postgres.url, CADASTRE_KAFKA: kafka.hosts };
}

/** As `NAME=value` lines, which a shell or an env file takes. */
export function printVariables(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) console.log(`${name}=${value}`);
}
