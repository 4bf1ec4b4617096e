import { z } from 'zod';
import { columnName } from '#base/columns';
import { isJsonObject, stringifyJson, type Json } from '#base/json';
import { counted } from '#base/plurals';
import { entityTypeOf } from '#base/urn';
import type { AssetColumn, AssetProfile, ForeignKey, Label } from '#core/api';
import { fold } from '#core/indexing';
import { activeIncidents, MAX_EXAMINED } from '../failures.js';
import { HIDDEN, referToHidden } from '../hidden.js';
import { namer, resolveAsset } from '../names.js';
import { cut, listed, row, timeOf } from '../reply.js';
import { parsePastTime, pastTime } from '../since.js';
import { asset, offset, tool, type Context } from '../tool.js';

type NameOf = (urn: string) => string;

interface PresentState {
  readonly isRemoved?: boolean;
  readonly details?: readonly string[];
  readonly sql?: string;
}

const DETAILS = /^(status|subTypes)$|(Properties|Info)$/;
const MAX_PROPERTIES_TEXT = 1000;
const MAX_COLUMN_TEXT = 300;
const MAX_ASSERTIONS = 10;
/** A long text is spread over lines, so that it is paged and not cut. */
const TEXT_PIECE = /.{1,1400}/gsu;

export const describeAsset = tool({
  name: 'describe_asset',
  title: 'Describe an asset',
  description:
    'What is known of one asset under all its names: description, owners, tags, terms, domain, size, failing checks, active incidents, foreign keys, ' +
    "columns with their types and descriptions, and a view's SQL. A wide table comes in pages; `columns` picks some by name.",
  input: z.strictObject({
    asset,
    columns: z
      .array(z.string().min(1))
      .max(100)
      .optional()
      .describe('Only the columns whose names contain one of these.'),
    asOf: pastTime.optional().describe(`The asset as it was then. ${pastTime.description}`),
    offset,
  }),
  async run({ asset, columns: wanted, asOf: when, offset }, context) {
    const asOf = when === undefined ? undefined : { time: parsePastTime(when) };
    const urn = await resolveAsset(context, asset);
    const profile = await context.profiles.profile({ urn, asOf, merge: true }, context.principal);
    const nameOf = await namer(context, urnsIn(profile));
    const columns = profile.columns.filter(
      ({ fieldPath }) => wanted?.some((text) => fold(columnName(fieldPath)).includes(fold(columnName(text)))) ?? true,
    );
    const { isRemoved, details = [], sql }: PresentState = asOf ? {} : await presentState(context, profile);
    const incidents = asOf || wanted ? undefined : await activeIncidents(context, profile.names);
    const size = profile.columns.length > 0 ? ` with ${counted(profile.columns.length, 'column')}` : '';
    return {
      summary: `A ${entityTypeOf(urn)}${size}${wanted ? `, of which ${columns.length} fit` : ''}${asOf ? `, as of ${timeOf(asOf.time)}` : ''}.`,
      heading: [row(nameOf(profile.urn), profile.urn, isRemoved && 'SOFT-DELETED')],
      lines: [
        ...(wanted ? [] : [...(await overview(context, profile, nameOf)), ...details, ...checks(profile)]),
        ...(incidents?.found ?? []).map(({ text, time }) => row(text, `since ${timeOf(time)}`)),
        ...columns.map((column) => columnLine(column, nameOf, wanted ? Infinity : MAX_COLUMN_TEXT)),
        ...(wanted ? [] : inPieces('SQL', sql)),
      ].filter(Boolean),
      offset,
      notes: incidents?.isCut ? [`Only ${MAX_EXAMINED} of its active incidents are listed.`] : [],
    };
  },
});

function urnsIn(profile: AssetProfile): string[] {
  const labels = [profile, ...profile.columns].flatMap(({ tags, terms, structuredProperties }) => [
    ...tags,
    ...terms,
    ...structuredProperties,
  ]);
  const owners = profile.owners.flatMap(({ owner, typeUrn = owner }) => [owner, typeUrn]);
  return [profile.urn, ...owners, ...[...labels, ...profile.domains].map(({ urn }) => urn)];
}

async function overview(context: Context, profile: AssetProfile, nameOf: NameOf): Promise<string[]> {
  const { names, description, deprecation, owners, links, foreignKeys, profile: size } = profile;
  const roleOf = ({ type, typeUrn }: AssetProfile['owners'][number]): string =>
    typeUrn ? nameOf(typeUrn).replace(/^__system__/, '') : type.toLowerCase().replaceAll('_', ' ');
  const hidden = await referToHidden(
    context,
    foreignKeys.map(({ foreignDataset }) => foreignDataset),
  );
  const keyLine = ({ columns, foreignDataset, foreignColumns }: ForeignKey, at: number): string =>
    `foreign key: (${columns.map(columnName).join(', ')}) references ` +
    (hidden[at] ? HIDDEN : `${foreignDataset} (${foreignColumns.map(columnName).join(', ')})`);
  return [
    listed('also known as', names.slice(1)),
    deprecationText(deprecation, Infinity),
    ...inPieces('description', description?.text),
    listed(
      'owners',
      owners.map((owner) => `${nameOf(owner.owner)} (${roleOf(owner)})`),
    ),
    ...labelsOf(profile, nameOf),
    listed('domain', namesOf(profile.domains, nameOf)),
    ...profile.structuredProperties.map(({ urn, values }) => listed(nameOf(urn), values.map(String))),
    ...links.map(({ url, description: text }) => row(`link: ${text}`, url)),
    size?.rowCount === undefined ? '' : `rows: ${size.rowCount} at ${timeOf(size.time)}`,
    ...foreignKeys.map(keyLine),
  ];
}

function checks({ assertions, assertionsTruncated }: AssetProfile): string[] {
  if (assertions.length === 0) return [];
  const failing = assertions.filter(({ result }) => result?.type === 'FAILURE' || result?.type === 'ERROR');
  return [
    `assertions: ${assertionsTruncated ? 'more than ' : ''}${assertions.length}, of which ${failing.length} fail`,
    ...failing
      .slice(0, MAX_ASSERTIONS)
      .map(({ urn, description = urn, result }) => `  ${result?.type} at ${timeOf(result?.time ?? 0)}: ${description}`),
  ];
}

function columnLine(column: AssetColumn, nameOf: NameOf, maxText: number): string {
  const { fieldPath, type, isKey, isPartition, nullable, description, documentation } = column;
  const traits = [type && cut(type, maxText), isKey && 'key', isPartition && 'partition', nullable && 'nullable'];
  const text = description?.text ?? documentation[0]?.text;
  return row(
    `column ${columnName(fieldPath)}`,
    traits.filter(Boolean).join(', '),
    deprecationText(column.deprecation, maxText),
    ...labelsOf(column, nameOf),
    text && cut(text, maxText),
  );
}

function deprecationText(deprecation: AssetProfile['deprecation'], maxText: number): string {
  if (!deprecation) return '';
  const { note = '', replacement } = deprecation;
  return row('DEPRECATED', cut(note, maxText), replacement && `use ${replacement}`);
}

/** What a profile leaves out, and is read only as it is now. */
async function presentState({ catalog, principal }: Context, { names, versions }: AssetProfile): Promise<PresentState> {
  const stored = names.flatMap((name) => Object.keys(versions[name] ?? {}));
  const aspects = await catalog.aspects(principal, names, [...new Set(stored.filter((name) => DETAILS.test(name)))]);
  const valuesOf = (field: string): (Json | undefined)[] => aspects.flatMap(({ value }) => value[field] ?? []);
  const textsOf = (field: string): string[] => valuesOf(field).filter((value) => typeof value === 'string');
  const properties = valuesOf('customProperties')
    .filter(isJsonObject)
    .flatMap(Object.entries<Json | undefined>);
  return {
    isRemoved: valuesOf('removed').includes(true),
    details: [
      listed('kind', textsOf('typeNames')),
      listed('at its source', textsOf('externalUrl')),
      cut(
        listed(
          'properties',
          properties.map(([key, value]) => `${key}=${stringifyJson(value)}`),
        ),
        MAX_PROPERTIES_TEXT,
      ),
    ],
    sql: textsOf('viewLogic')[0],
  };
}

function labelsOf({ tags, terms }: Pick<AssetColumn, 'tags' | 'terms'>, nameOf: NameOf): string[] {
  return [listed('tags', namesOf(tags, nameOf)), listed('terms', namesOf(terms, nameOf))];
}

function namesOf(labels: readonly Label[], nameOf: NameOf): string[] {
  return labels.map(({ urn }) => nameOf(urn));
}

function inPieces(label: string, text = ''): string[] {
  return (text.match(TEXT_PIECE) ?? []).map((piece, at) => `${label}${at > 0 ? ', continued' : ''}: ${piece}`);
}
