import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runToEnd } from '../../scripts/services/prerequisite.js';
import { ROOT } from './server.js';

/** Runs the Dockerfile's health check with a container's variables, and gives its exit code. */
export function healthCheck(env: Record<string, string>): Promise<number> {
  const [, command] = /^HEALTHCHECK .*\n +CMD (.*)$/m.exec(readFileSync(join(ROOT, 'Dockerfile'), 'utf8'));
  const [program, ...args] = JSON.parse(command);
  return runToEnd(program, args, { cwd: ROOT, env: { PATH: process.env.PATH, ...env } }).then(
    () => 0,
    (error) => error.code,
  );
}

/** Runs the check that the CI workflow gives the containers. It throws, with what that printed, if it fails. */
export async function smokeTest(brokers: string[], env: Record<string, string>): Promise<string> {
  const options = { env: { PATH: process.env.PATH, ...env } };
  return (await runToEnd(join(ROOT, 'deploy/smoke-test.sh'), brokers, options)).stdout;
}
