import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedInstall, findProgram, runToEnd } from '../../scripts/services/prerequisite.js';

const PYTHON_FILES = fileURLToPath(new URL('python', import.meta.url));
const RUN_LIMIT_MS = 110_000;

/** Each has a virtual environment of its own, because their pins clash. */
export type Client = 'datahub' | 'datahub-actions' | 'datahub-lite' | 'datahub-mcp' | 'dbt';

export interface ClientOptions {
  /** The server's URL, given to the client as DATAHUB_GMS_URL. */
  readonly server?: string;
  readonly token?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Files to put in the client's working folder, by name. */
  readonly files?: Readonly<Record<string, string>>;
  readonly input?: string;
  readonly client?: Client;
  /** How long it may run before it is stopped. */
  readonly limitMs?: number;
  /** A run that exits with an error throws, with its output, unless this is set. */
  readonly mayFail?: boolean;
}

export interface ClientRun {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs DataHub's real CLI. */
export function datahub(args: readonly string[], options: ClientOptions = {}): Promise<ClientRun> {
  return runPython([join(PYTHON_FILES, 'launch_cli.py'), ...args], options);
}

/** Runs `datahub ingest` on a recipe. With no sink in the recipe, it writes to `options.server` by REST. */
export function datahubIngest(recipe: object, options: ClientOptions = {}): Promise<ClientRun> {
  const files = { ...options.files, 'recipe.yml': JSON.stringify(recipe) };
  return datahub(['ingest', '--config', 'recipe.yml', '--no-spinner', '--no-progress'], { ...options, files });
}

/** Runs dbt's real CLI. */
export function dbt(args: readonly string[], options: ClientOptions = {}): Promise<ClientRun> {
  const env = { DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false', ...options.env };
  return runPython(['-c', 'from dbt.cli.main import cli; cli()', ...args], { ...options, client: 'dbt', env });
}

/** Runs Python source with DataHub's SDK installed. */
export function python(source: string, options: ClientOptions = {}): Promise<ClientRun> {
  return runPython(['script.py'], { ...options, files: { ...options.files, 'script.py': source } });
}

/** Installs a client on first use, and gives the path of its interpreter. */
export async function installClient(client: Client): Promise<string> {
  const requirements = join(PYTHON_FILES, `${client}.txt`);
  const folder = await cachedInstall(client, requirements, async (venv) => {
    await runToEnd(findProgram('python3', 'Python 3.11 or later, with venv'), ['-m', 'venv', venv]);
    const quiet = ['--quiet', '--disable-pip-version-check', '--no-compile'];
    await runToEnd(join(venv, 'bin/python'), ['-m', 'pip', 'install', ...quiet, '--requirement', requirements]);
  });
  return join(folder, 'bin/python');
}

/** The client gets a home of its own and none of our environment, so it reads and writes nobody's settings. */
async function runPython(args: readonly string[], options: ClientOptions): Promise<ClientRun> {
  const interpreter = await installClient(options.client ?? 'datahub');
  const home = await mkdtemp(join(tmpdir(), 'cadastre-client-'));
  try {
    for (const [name, text] of Object.entries(options.files ?? {})) await writeFile(join(home, name), text);
    const run = await new Promise<ClientRun>((resolve) => {
      const settings = {
        cwd: home,
        env: environment(home, options),
        timeout: options.limitMs ?? RUN_LIMIT_MS,
        maxBuffer: 2 ** 28,
      };
      const child = execFile(interpreter, args, settings, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode ?? -1, stdout, stderr }),
      );
      child.stdin?.end(options.input);
    });
    if (run.code === 0 || options.mayFail) return run;
    throw new Error(`python ${args.join(' ')} exited with ${run.code}:\n${run.stdout}\n${run.stderr}`);
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

function environment(home: string, { server, token, env }: ClientOptions): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    HOME: home,
    PYTHONUTF8: '1',
    DATAHUB_TELEMETRY_ENABLED: 'false',
    DATAHUB_GMS_URL: server,
    DATAHUB_GMS_TOKEN: token,
    ...env,
  };
}
