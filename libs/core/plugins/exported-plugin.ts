import { didYouMean, ok, refused, type Result } from '#base/errors';
import type { PluginEntry, PluginKind } from '#model/registry';
import type { BoundPlugin, PluginsByKind } from '#core/plugin-sdk';

const HOOKS: { readonly [Kind in PluginKind]: readonly (keyof PluginsByKind[Kind])[] } = {
  validator: ['onRequest', 'preCommit'],
  mutator: ['onWrite', 'onRead'],
  mcpSideEffect: ['propose'],
  mclSideEffect: ['derive'],
  check: ['check'],
};

/** The export that an entry names, else the default one, else the file itself. It is an object with hooks, or a class of such objects. */
export function exportedPlugin(exports: object, { name, kind }: PluginEntry): Result<BoundPlugin['code']> {
  const byName = new Map<string, unknown>(Object.entries(exports));
  const hooks = HOOKS[kind];
  const hasHook = (candidate: unknown): boolean =>
    hooks.some((hook) => typeof (Object(candidate) as Record<string, unknown>)[hook] === 'function');
  const exported = byName.get(name) ?? byName.get('default') ?? (hasHook(exports) ? exports : undefined);
  if (exported === undefined) return refused(`does not export "${name}".${didYouMean(name, byName.keys())}`);
  const plugin: unknown = isClass(exported) ? new exported() : exported;
  return hasHook(plugin)
    ? ok(plugin as BoundPlugin['code'])
    : refused(`exports no ${kind} as "${name}": expected an object with the method ${hooks.join(' or ')}`);
}

function isClass(value: unknown): value is new () => unknown {
  return typeof value === 'function' && Function.prototype.toString.call(value).startsWith('class');
}
