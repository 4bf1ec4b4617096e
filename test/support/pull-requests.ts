import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientSession } from './datahub-session.js';
import { python } from './datahub.js';
import type { buildWarehouse } from './warehouse.js';

export interface PullRequest {
  /** By file under `models`: what becomes of its text, or null to delete it. */
  readonly edits: Record<string, ((text: string) => string) | null>;
  /** Where its models are built. Without one, it is only documented, against production's tables. */
  readonly schema?: string;
}

/** Loading dbt takes longer than its work on a small project, so one process does all. */
const RUN_ALL = `
import json, os, sys
from dbt.cli.main import dbtRunner
for folder, schema in json.load(sys.stdin):
    os.environ["DBT_SCHEMA"] = schema or "marts"
    for command in ([["run"]] if schema else []) + [["docs", "generate"]]:
        result = dbtRunner().invoke([*command, "--project-dir", folder])
        assert result.success, result.exception
`;

/** Does for each what the manual's CI job does, and gives the files that dbt's connector wrote, by name. */
export async function buildPullRequests(
  { dbt: { project, env }, database }: Awaited<ReturnType<typeof buildWarehouse>>,
  client: ClientSession,
  requests: Record<string, PullRequest>,
): Promise<Record<string, string>> {
  const all = Object.entries(requests).map(([name, request]) => ({ ...request, name, folder: join(project, name) }));
  for (const { folder, edits } of all) {
    for (const part of ['dbt_project.yml', 'models'])
      cpSync(join(project, part), join(folder, part), { recursive: true });
    for (const [file, edit] of Object.entries(edits)) {
      const path = join(folder, 'models', file);
      if (edit) writeFileSync(path, edit(readFileSync(path, 'utf8')));
      else rmSync(path);
    }
  }
  await python(RUN_ALL, {
    client: 'dbt',
    env: { ...env, DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' },
    input: JSON.stringify(all.map(({ folder, schema }) => [folder, schema ?? null])),
    limitMs: 280_000,
  });
  for (const { folder, schema } of all) {
    if (schema) await database.query(`DROP SCHEMA ${schema} CASCADE`);
    const config = {
      manifest_path: join(folder, 'target/manifest.json'),
      catalog_path: join(folder, 'target/catalog.json'),
      target_platform: 'postgres',
      write_semantics: 'OVERRIDE',
    };
    const sink = { type: 'file', config: { filename: join(folder, 'pr.json') } };
    const recipe = client.file('recipe.yml', { source: { type: 'dbt', config }, sink });
    await client.cli('ingest', '--config', recipe, '--no-spinner', '--no-progress');
  }
  return Object.fromEntries(all.map(({ name, folder }) => [name, join(folder, 'pr.json')]));
}
