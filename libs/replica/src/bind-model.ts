import type { BoundModel } from '#catalog';
import { loadPlugins } from '#plugin-host';
import { compileModel } from '#registry';
import type { LoggedModel } from './state.js';

/** Schemas come from the log, and plugin code from this process's own model folders. */
export async function bindModel(
  { sequence, definition }: LoggedModel,
  folders: readonly string[],
): Promise<BoundModel> {
  return { sequence, model: compileModel(definition), plugins: await loadPlugins(definition, folders) };
}
