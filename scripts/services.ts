// `npm run services`: real Postgres and real Kafka on free loopback ports, without Docker.
import { printVariables, runInForeground, startServices } from './services/foreground.js';

await runInForeground(async (keep) => printVariables(await startServices(keep)));
