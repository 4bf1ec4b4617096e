import { loadPlugins } from '#plugin-host';
import { compileModel, judgeChange, type LoadedModel, ModelError } from '#registry';
import { print, printJson } from '../terminal/print.js';
import { counted } from '../terminal/words.js';
import { loadFolders, noteMistakes, noteWarnings } from './load.js';

export interface CheckOptions {
  readonly against?: readonly string[];
  readonly json?: boolean;
}

export async function checkModel(folders: readonly string[], { against, json }: CheckOptions): Promise<void> {
  try {
    const loaded = loadFolders(folders);
    noteWarnings(loaded.warnings);
    const missing = loaded.locateMissing(await loadPlugins(loaded.definition, folders));
    const mistakes = [...missing, ...(against ? breaksOf(loadFolders(against), loaded) : [])];
    if (mistakes.length > 0) throw new ModelError(mistakes);
    const counts = countsOf(loaded);
    await (json ? printJson(counts, 'oneLine') : print(summaryOf(counts, loaded, against)));
  } catch (error) {
    const errors = noteMistakes(error);
    if (json) await printJson({ errors });
  }
}

/** With no stored data to look at, whatever could lose some counts as a break. */
function breaksOf(earlier: LoadedModel, loaded: LoadedModel): string[] {
  const { refusals, mustBeEmpty, mustFit } = judgeChange(compileModel(earlier.definition), compileModel(loaded.definition), loaded);
  if (mustFit.length > 0) {
    noteWarnings([`the base model differs in ${counted(mustFit.length, 'aspect')}: a server takes it only if their stored values fit`]);
  }
  return [...new Set([...refusals, ...mustBeEmpty.map(({ reason }) => reason)])];
}

/** What the folders themselves hold; if they are the built-in model, that. */
function countsOf({ registries }: LoadedModel): { entities: number; aspects: number } {
  const custom = registries.filter(({ builtIn }) => !builtIn);
  const given = custom.length > 0 ? custom : registries;
  return {
    entities: new Set(given.flatMap(({ entities }) => entities)).size,
    aspects: new Set(given.flatMap(({ aspects }) => aspects)).size,
  };
}

function summaryOf(own: { entities: number; aspects: number }, { definition }: LoadedModel, against?: readonly string[]): string[] {
  const size = (entities: number, aspects: number): string => `${counted(entities, 'entity type')}, ${counted(aspects, 'aspect')}`;
  return [
    `Valid: ${size(own.entities, own.aspects)}.`,
    `With the built-in model: ${size(definition.entities.length, Object.keys(definition.aspects).length)}.`,
    ...(against ? [`Compatible with ${against.join(', ')}.`] : []),
  ];
}
