/** Where DataHub's GraphQL schema departs from the stored model in ways that its clients rely on. */

/** Fields that repeat another field of a record or key under DataHub's name for it. */
export const FIELD_ALIASES = new Map<string, Readonly<Record<string, string>>>([
  ['com.linkedin.chart.ChartInfo', { name: 'title' }],
  ['com.linkedin.dashboard.DashboardInfo', { name: 'title' }],
  ['com.linkedin.glossary.GlossaryTermInfo', { description: 'definition' }],
  ['com.linkedin.glossary.GlossaryNodeInfo', { description: 'definition' }],
  ['com.linkedin.common.GlossaryTermAssociation', { term: 'urn' }],
  ['com.linkedin.metadata.key.DataPlatformKey', { name: 'platformName' }],
  ['com.linkedin.metadata.key.DataJobKey', { dataFlow: 'flow' }],
]);

/** The entity types behind fields that the model declares as plain `Urn`s. */
export const REFERENCE_TARGETS = new Map([
  ['com.linkedin.common.DataPlatformInstance.platform', 'dataPlatform'],
  ['com.linkedin.common.DataPlatformInstance.instance', 'dataPlatformInstance'],
  ['com.linkedin.metadata.key.DataJobKey.flow', 'dataFlow'],
]);

/** Left out of a search that names no types. It matters: `datahub delete --platform` deletes what such a search finds. */
export const UNSEARCHED_BY_DEFAULT = new Set([
  'assertion',
  'dataContract',
  'dataPlatform',
  'dataProcessInstance',
  'dataType',
  'entityType',
  'form',
  'ownershipType',
  'platformResource',
  'query',
  'structuredProperty',
  'versionSet',
]);
