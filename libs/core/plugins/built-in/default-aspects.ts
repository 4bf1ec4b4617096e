import {
  encodeUrnPart,
  formatUrn,
  partsOf,
  type CommitContext,
  type McpSideEffect,
  type SideProposal,
  type Target,
} from '#core/plugin-sdk';
import { platformOf } from './platform.js';

type BrowseEntry = { id: string; urn?: string };

/** Gives a new entity a browse path and a platform, so that it can be found before a connector says more. */
export const defaultAspects: McpSideEffect = {
  propose(write, context) {
    const entity = context.model.entity(write.entityType);
    if (!entity || write.aspectName !== entity.keyAspect.name || !write.value || write.previous) return [];
    const { urn } = write;
    const platform = platformOf(urn);
    const defaults: SideProposal[] = [];
    if (entity.aspects.has('browsePathsV2'))
      defaults.push({ urn, aspectName: 'browsePathsV2', value: { path: browsePath(write, context) }, ifAbsent: true });
    if (platform && entity.aspects.has('dataPlatformInstance'))
      defaults.push({ urn, aspectName: 'dataPlatformInstance', value: { platform }, ifAbsent: true });
    return defaults;
  },
};

function browsePath({ urn, entityType }: Target, context: CommitContext): BrowseEntry[] {
  const [first = '', second = ''] = partsOf(urn);
  if (entityType === 'dataJob') return [{ id: first, urn: first }];
  const folders = entityType === 'dataset' ? datasetFolders(first, second, context) : [];
  return folders.length > 0 ? folders : [{ id: 'Default' }];
}

function datasetFolders(platform: string, name: string, { read, exists }: CommitContext): BrowseEntry[] {
  const declared = read(platform, 'dataPlatformInfo')?.datasetNameDelimiter;
  const delimiter = typeof declared === 'string' && declared !== '' ? declared : name.includes('/') ? '/' : '.';
  const [top, ...rest] = name.split(delimiter).filter(Boolean).slice(0, -1);
  if (top === undefined) return [];
  const instance = formatUrn('dataPlatformInstance', [platform, encodeUrnPart(top)]);
  return [exists(instance) ? { id: instance, urn: instance } : { id: top }, ...rest.map((id) => ({ id }))];
}
