import { didYouMean, Failure, quote } from '#base/errors';
import type { EntityType } from './remote-catalog.js';

export interface ScopeOptions {
  /** Each an entity type, an aspect, or `type.aspect`. */
  readonly exclude?: readonly string[];
  readonly recipes?: boolean;
}

/** One entity type, with the aspects to read on each side. A side whose model lacks the type is absent. */
export interface TypeScope {
  readonly name: string;
  readonly source?: EntityType;
  readonly local?: EntityType;
}

export interface Scope {
  readonly types: readonly TypeScope[];
  /** The source's types and aspects that are not read, by the reason. */
  readonly leftOut: Readonly<Partial<Record<Reason, string[]>>>;
}

export type Reason = 'secrets' | 'recipes' | 'internal' | 'excluded';

/** Whatever is copied stays in a log, goes to Kafka and can be read with READ, so these are never even asked for. */
const SECRETS = [
  'dataHubSecret',
  'dataHubAccessToken',
  'dataHubConnection',
  'inviteToken',
  'globalSettings',
  'corpUserCredentials',
];
/** A recipe may spell out a password. */
const RECIPES = ['dataHubIngestionSourceInfo', 'dataHubExecutionRequestInput'];
/** What runs DataHub itself. It is copied if the model here has it, and otherwise not missed. */
const INTERNAL = [
  ...['dataHubPolicy', 'dataHubRole', 'dataHubRetention', 'dataHubUpgrade', 'dataHubStepState', 'dataHubPersona'],
  ...['dataHubAction', 'dataHubPageTemplate', 'dataHubPageModule', 'dataHubOpenAPISchema', 'telemetry'],
  ...['corpUserSettings', 'roleMembership', 'dataHubExecutionRequestSignal'],
];

/** Validators want these to exist before what refers to them. */
const FIRST = [
  ...['dataPlatform', 'dataPlatformInstance', 'dataType', 'entityType', 'structuredProperty'],
  ...['ownershipType', 'lifecycleStageType', 'corpuser', 'corpGroup', 'domain'],
];
/** Each member that arrives may become its set's latest, so the set has the last word. */
const LAST = 'versionSet';

/** What a mirror copies and a comparison reads, in the order of copying. */
export function scopeOf(source: readonly EntityType[], local: readonly EntityType[], options: ScopeOptions): Scope {
  const { exclude = [], recipes } = options;
  requireKnown(exclude, [...source, ...local]);
  const leftOut: Partial<Record<Reason, string[]>> = {};

  function reasonFor(name: string, qualified: string, isKnownHere: boolean): Reason | undefined {
    if (SECRETS.includes(name)) return 'secrets';
    if (exclude.includes(name) || exclude.includes(qualified)) return 'excluded';
    if (RECIPES.includes(name) && !recipes) return 'recipes';
    return INTERNAL.includes(name) && !isKnownHere ? 'internal' : undefined;
  }

  function narrow(type: EntityType | undefined, here: EntityType | undefined): EntityType | undefined {
    if (!type) return undefined;
    const keeps = (name: string, qualified: string, isKnownHere: boolean): boolean => {
      const reason = reasonFor(name, qualified, isKnownHere);
      const listed = exclude.includes(qualified) ? qualified : name;
      if (reason && type !== here && !leftOut[reason]?.includes(listed)) (leftOut[reason] ??= []).push(listed);
      return !reason;
    };
    if (!keeps(type.name, type.name, here !== undefined)) return undefined;
    const keepsAspect = (name: string): boolean =>
      name === type.keyAspect || keeps(name, `${type.name}.${name}`, hasAspect(here, name));
    return { ...type, versioned: type.versioned.filter(keepsAspect), timeseries: type.timeseries.filter(keepsAspect) };
  }

  const names = [...new Set([...source, ...local].map(({ name }) => name))].sort();
  const types = names
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map((name) => {
      const [there, here] = [source, local].map((side) => side.find((type) => type.name === name));
      return { name, source: narrow(there, here), local: narrow(here, here) };
    });
  return { types: types.filter((type) => type.source ?? type.local), leftOut };
}

export function hasAspect(type: EntityType | undefined, name: string): boolean {
  return type !== undefined && (type.versioned.includes(name) || type.timeseries.includes(name));
}

function rankOf(name: string): number {
  return FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length + Number(name === LAST);
}

function requireKnown(excluded: readonly string[], types: readonly EntityType[]): void {
  const names = new Set(
    types.flatMap(({ name, versioned, timeseries }) => [
      name,
      ...[...versioned.slice(1), ...timeseries].flatMap((aspect) => [aspect, `${name}.${aspect}`]),
    ]),
  );
  const unknown = excluded.find((name) => !names.has(name));
  if (unknown === undefined) return;
  const cause = `neither catalog has an entity type, or an aspect other than a key, named ${quote(unknown)}`;
  throw new Failure('invalid', `--exclude: ${cause}.${didYouMean(unknown, names)}`);
}
