import { quote } from '#base/errors';
import {
  entityTypeOf,
  partsOf,
  type CommitContext,
  type McpSideEffect,
  type Mutator,
  type Problem,
  type SideProposal,
  type Validator,
  type Write,
} from '#core/plugin-sdk';

type Version = { versionSet: string; sortId: string; versioningScheme?: string; isLatest?: boolean };
type VersionSet = { latest: string; versioningScheme: string };

const DEFAULT_SCHEME = 'LEXICOGRAPHIC_STRING';

/**
 * Decides `isLatest`. A version takes over when it arrives with the highest `sortId`. Merely sending it again does not
 * take over, so a set whose `latest` was moved back by hand stays that way.
 */
export const markLatestVersion: Mutator<Version> = {
  onWrite({ urn, value, previous }, context) {
    const latest = readSet(value.versionSet, context)?.latest;
    const rival = latest === undefined ? undefined : readMember(latest, value.versionSet, context);
    const arrives = previous?.versionSet !== value.versionSet || previous.sortId !== value.sortId;
    const isLatest = latest === undefined || latest === urn || (arrives && (!rival || value.sortId > rival.sortId));
    return { ...value, isLatest };
  },
};

/** Creates the set, and keeps its `latest` and its members' `isLatest` in step, whichever of the two is written. */
export const trackLatestVersion: McpSideEffect<Version | VersionSet> = {
  propose(write, context) {
    return write.aspectName === 'versionSetProperties'
      ? flagMembers(write as Write<VersionSet>, context)
      : pointSetAt(write as Write<Version>, context);
  },
};

/** A set holds entities of one type, ordered by one scheme. */
export const versionFitsSet: Validator<Version | VersionSet> = {
  preCommit({ urn, aspectName, value }, context) {
    if (!value) return undefined;
    if (aspectName === 'versionSetProperties') return typeProblem(urn, (value as VersionSet).latest, 'latest');
    const { versionSet, versioningScheme = DEFAULT_SCHEME } = value as Version;
    const scheme = readSet(versionSet, context)?.versioningScheme ?? versioningScheme;
    if (scheme !== versioningScheme) return { path: 'versioningScheme', message: `must be ${scheme}, like its set's` };
    return typeProblem(versionSet, urn, 'versionSet');
  },
};

function typeProblem(set: string, member: string, path: string): Problem | undefined {
  const [, holds = ''] = partsOf(set);
  const entityType = entityTypeOf(member);
  return holds === entityType
    ? undefined
    : { path, message: `${quote(set)} holds ${holds} entities, not ${entityType}` };
}

function pointSetAt({ urn, value }: Write<Version>, context: CommitContext): SideProposal[] {
  if (!value?.isLatest) return [];
  const set = readSet(value.versionSet, context);
  if (set?.latest === urn) return [];
  const properties = { versioningScheme: value.versioningScheme ?? DEFAULT_SCHEME, ...set, latest: urn };
  return [{ urn: value.versionSet, aspectName: 'versionSetProperties', value: properties }];
}

function flagMembers({ urn: set, value, previous }: Write<VersionSet>, context: CommitContext): SideProposal[] {
  if (!value || value.latest === previous?.latest) return [];
  return [...(previous ? [previous.latest] : []), value.latest].flatMap((urn) => {
    const version = readMember(urn, set, context);
    const isLatest = urn === value.latest;
    if (!version || version.isLatest === isLatest) return [];
    return [{ urn, aspectName: 'versionProperties', value: { ...version, isLatest } }];
  });
}

function readSet(urn: string, { read }: CommitContext): VersionSet | undefined {
  return read(urn, 'versionSetProperties') as VersionSet | undefined;
}

function readMember(urn: string, set: string, { read }: CommitContext): Version | undefined {
  const version = read(urn, 'versionProperties') as Version | undefined;
  return version?.versionSet === set ? version : undefined;
}
