import type { Command } from 'commander';
import { repeatable } from '../client-command.js';

const FOLDERS = 'model folders, laid over the built-in model';

export function registerModelCommands(program: Command): void {
  const model = program.command('model').description('write, check and document custom models');

  model
    .command('new')
    .description('start a model with one aspect, one plugin and its test')
    .argument('<dir>', 'a new or empty folder')
    .action(async (folder: string) => {
      const { newModel } = await import('../model/scaffold.js');
      await newModel(folder);
    });

  model
    .command('check')
    .description('load a model and its plugins as a server would, and count its entity types and aspects')
    .argument('<dir...>', FOLDERS)
    .option('--against <dir>', 'an earlier version that it must be compatible with (repeatable)', repeatable)
    .option('--json', 'print {entities, aspects}, or {errors}')
    .action(async (folders: string[], options: { against?: string[]; json?: boolean }) => {
      const { checkModel } = await import('../model/check.js');
      await checkModel(folders, options);
    });

  model
    .command('docs')
    .description('write a Markdown reference of the model')
    .argument('[dir...]', FOLDERS)
    .option('-o, --out <path>', 'file to write, or folder to write model.md in (default: standard output)')
    .action(async (folders: string[], { out }: { out?: string }) => {
      const { writeReference } = await import('../model/generate.js');
      await writeReference(folders, out);
    });

  model
    .command('types')
    .description("write TypeScript types for the model's aspects")
    .argument('[dir...]', FOLDERS)
    .option('-o, --out <path>', 'file to write, or folder to write model.ts in (default: standard output)')
    .action(async (folders: string[], { out }: { out?: string }) => {
      const { writeTypes } = await import('../model/generate.js');
      await writeTypes(folders, out);
    });
}
