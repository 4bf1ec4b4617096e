import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { counted } from '#base/plurals';
import { compileModel, judgeChange, ModelError, type LoadedModel } from '#model/registry';
import { loadPlugins } from '#core/plugins';
import { print, printJson } from '../terminal/print.js';
import { loadFolders, reportModelErrors, reportWarnings } from './load.js';

export interface CheckOptions {
  readonly against?: readonly string[];
  readonly json?: boolean;
}

interface Counts {
  readonly entities: number;
  readonly aspects: number;
}

export async function checkModel(folders: readonly string[], { against, json }: CheckOptions): Promise<void> {
  try {
    const loaded = loadFolders(folders);
    reportWarnings(loaded.warnings);
    const missing = loaded.locateMissing(await loadPlugins(loaded.definition, folders));
    const mistakes = [...missing, ...(against ? breaksOf(loadFolders(against), loaded) : [])];
    if (mistakes.length > 0) throw new ModelError(mistakes);
    const counts = countsOf(loaded, folders);
    await (json ? printJson(counts, 'oneLine') : print(summaryOf(counts, loaded, against)));
  } catch (error) {
    const errors = reportModelErrors(error);
    if (json) await printJson({ errors });
  }
}

/** With no stored data to look at, whatever could lose some counts as a break. */
function breaksOf(earlier: LoadedModel, loaded: LoadedModel): string[] {
  const { refusals, baseBreaks, mustBeEmpty } = judgeChange(
    compileModel(earlier.definition),
    compileModel(loaded.definition),
    loaded,
  );
  return [...new Set([...refusals, ...baseBreaks, ...mustBeEmpty.map(({ reason }) => reason)])];
}

/** What the folders themselves hold, without the built-in model under them. */
function countsOf({ registries }: LoadedModel, folders: readonly string[]): Counts {
  const given = registries.filter(
    ({ builtIn, path }) => !builtIn || folders.some((folder) => path.startsWith(join(realpathSync(folder), sep))),
  );
  return {
    entities: new Set(given.flatMap(({ entities }) => entities)).size,
    aspects: new Set(given.flatMap(({ aspects }) => aspects)).size,
  };
}

function summaryOf(own: Counts, { definition }: LoadedModel, against?: readonly string[]): string[] {
  const size = (entities: number, aspects: number): string =>
    `${counted(entities, 'entity type')}, ${counted(aspects, 'aspect')}`;
  return [
    `Valid: ${size(own.entities, own.aspects)}.`,
    `With the built-in model: ${size(definition.entities.length, Object.keys(definition.aspects).length)}.`,
    ...(against ? [`Compatible with ${against.join(', ')}.`] : []),
  ];
}
