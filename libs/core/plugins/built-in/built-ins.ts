import type { PluginKind } from '#model/registry';
import type { PluginsByKind } from '#core/plugin-sdk';
import { druidTableFields, druidTableRules } from '#core/tables';
import { defaultAspects } from './default-aspects.js';
import { domainsAgree, syncDomains } from './domains.js';
import { fieldPaths } from './field-paths.js';
import { lowercase, pattern, range, required, type FieldRule } from './field-rules.js';
import { hierarchies } from './hierarchies.js';
import { ownerTypes } from './owner-types.js';
import { propertyDefinitions } from './property-definitions.js';
import { structuredProperties } from './structured-properties.js';
import { urnAnnotations } from './urn-annotations.js';
import { markLatestVersion, trackLatestVersion, versionFitsSet } from './version-sets.js';

/** A plugin that needs no file. One that takes options checks them when the model loads, not on the first write. */
export type BuiltIn<Kind extends PluginKind> = PluginsByKind[Kind] & Partial<FieldRule>;

/** By the `className` that entity-registry.yml gives them. One name may stand for plugins of several kinds. */
export const BUILT_IN_PLUGINS: { readonly [Kind in PluginKind]: ReadonlyMap<string, BuiltIn<Kind>> } = {
  validator: byName<'validator'>({
    domains: domainsAgree,
    druidTableRules,
    fieldPaths,
    hierarchies,
    pattern,
    propertyDefinitions,
    range,
    required,
    structuredProperties,
    urnAnnotations,
    versionSets: versionFitsSet,
  }),
  mutator: byName<'mutator'>({
    domains: syncDomains,
    druidTableFields,
    lowercase,
    ownerTypes,
    versionSets: markLatestVersion,
  }),
  mcpSideEffect: byName<'mcpSideEffect'>({ defaultAspects, versionSets: trackLatestVersion }),
  mclSideEffect: byName<'mclSideEffect'>({}),
  check: byName<'check'>({}),
};

function byName<Kind extends PluginKind>(plugins: Record<string, BuiltIn<Kind>>): Map<string, BuiltIn<Kind>> {
  return new Map(Object.entries(plugins));
}
