import { filesUnder, isModelFile, loadModel, ModelError, type LoadedModel } from '#model/registry';
import { note } from '../terminal/print.js';

/** A server takes an empty folder, to watch it. For a command it is more likely the wrong folder. */
export function loadFolders(folders: readonly string[]): LoadedModel {
  const empty = folders.filter((folder) => !filesUnder(folder).some(isModelFile));
  if (empty.length > 0)
    throw new ModelError(empty.map((folder) => `${folder}: there is no entity-registry.yml in this folder`));
  return loadModel(folders);
}

export function reportWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) note(`warning: ${warning}`);
}

/** Prints the mistakes in a model one to a line, as compilers do, and gives them. Any other error is thrown on. */
export function reportModelErrors(error: unknown): readonly string[] {
  if (!(error instanceof ModelError)) throw error;
  for (const line of error.message.split('\n')) note(line);
  process.exitCode = 1;
  return error.messages;
}
