import { Option, type Command } from 'commander';
import { clientCommand, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { readAllowFile } from '../gate/allow-file.js';
import { gate } from '../gate/gate.js';
import { markdownReport } from '../gate/markdown-report.js';
import { NameMap } from '../gate/name-map.js';
import { summaryOf } from '../gate/summary.js';
import { textReport } from '../gate/text-report.js';
import { findSources } from '../ingest/sources.js';
import { note, print, printJson } from '../terminal/print.js';

const FORMATS = { text: textReport, markdown: markdownReport };

interface GateOptions extends ConnectionOptions {
  readonly map?: readonly string[];
  readonly pipeline?: string;
  readonly allow?: string;
  readonly format: keyof typeof FORMATS;
}

export function registerGate(program: Command): void {
  const formats = Object.keys(FORMATS);
  clientCommand(program, 'gate <file...>', 'exit 1 if the files would break something outside them; stores nothing')
    .option('--map <from=to>', "rewrite a part of datasets' names, such as a CI schema (repeatable)", repeatable)
    .option('--pipeline <name>', 'count what this pipeline has stated, and the files lack, as removed')
    .option('--allow <file>', 'a YAML list of breaks to accept')
    .addOption(new Option('--format <format>', 'markdown is for a pull request').choices(formats).default('text'))
    .action(withClient(run));
}

async function run(client: Client, options: GateOptions, paths: string[]): Promise<void> {
  const { map = [], pipeline, allow, format, json } = options;
  const report = await gate(client, async () => ({
    map: new NameMap(map),
    allowances: allow === undefined ? [] : readAllowFile(allow),
    sources: await findSources(paths),
    pipeline,
  }));
  if (report.verdict !== 'pass') process.exitCode = 1;
  if (json) return printJson(report);
  await print(FORMATS[format](report));
  // The comment goes to a file, and the job's log should still say why it failed.
  if (format === 'markdown') note(summaryOf(report));
}
