import { groupBy } from '#base/multimap';
import { countedWith } from '#base/plurals';
import { assetOf, decodeUrnPart, entityTypeOf, partsOf } from '#base/urn';
import { breaksIn, isAlarm, subjectOf } from '#core/alerts';
import type { Impact, NotedChange } from '#core/api';
import type { Notice } from '#core/catalog';
import { isSingleEdit, NO_RUN } from '#core/events';

/** Literal text. A chat's format must put it where no markup is read. */
export interface Words {
  readonly text: string;
  readonly url?: string;
  readonly bold?: boolean;
}

export type Line = readonly Words[];

export interface Message {
  readonly title: string;
  readonly paragraphs: readonly (readonly Line[])[];
}

const MAX_CHARACTERS = 200;
const MAX_LISTED = 5;

const counted = countedWith((count) => count.toLocaleString('en'));

/** What changed, who did it, what it reaches and who owns that. Alarms come first. */
export function messageOf(notice: Notice, publicUrl: string | undefined, maxAssets: number): Message {
  const { delivery, totals } = notice;
  const names = new Names(notice, publicUrl);
  const footer = [[plain('Cadastre subscription '), names.page(delivery.subscription, 'subscriptions', 'name')]];
  if (delivery.test) return { title: 'A test message from Cadastre', paragraphs: [[names.byline()], footer] };

  const assets = [...groupBy(delivery.changes, subjectOf)];
  const shown = assets.slice(0, maxAssets);
  const paragraphs = shown.map(([urn, changes]) => [
    [{ ...names.link(urn), bold: true }, plain(` (${kindOf(urn)})`)],
    ...whatChanged(changes, names),
    ...(changes.some(isAlarm)
      ? whatItReaches(
          delivery.impact?.find((each) => each.urn === urn),
          delivery.impactIncomplete,
          names,
        )
      : []),
  ]);
  const untold = totals.changes - shown.reduce((sum, [, changes]) => sum + changes.length, 0);
  const rest = untold > 0 ? [[plain(`${counted(untold, 'more change is', 'more changes are')} not shown.`)]] : [];
  return { title: titleOf(notice, names), paragraphs: [[names.byline()], ...paragraphs, [...rest, ...footer]] };
}

function titleOf({ delivery: { changes }, totals }: Notice, names: Names): string {
  const [first] = changes;
  const alarm = changes.find(isAlarm);
  const size = `${counted(totals.changes, 'change')} to ${counted(totals.entities, 'entity')}`;
  if (!alarm)
    return first && totals.entities === 1
      ? `${counted(totals.changes, 'change')} to ${names.of(subjectOf(first))}`
      : size;
  const what = `${alarm.failedAssertion ? 'An assertion failed on' : 'A breaking change to'} ${names.of(subjectOf(alarm))}`;
  return totals.entities === 1 ? what : `${what}, among ${size}`;
}

function whatChanged(changes: readonly NotedChange[], names: Names): Line[] {
  const sentencesOf = ({ urn, aspectName, diff = [], failedAssertion, erased }: NotedChange): string[] => {
    if (failedAssertion) return [`Failed: assertion ${names.of(urn)}`];
    const column = entityTypeOf(urn) === 'schemaField' ? `column \`${names.of(urn)}\`: ` : '';
    if (diff.length === 0) return [`${column}${aspectName} changed${erased ? `; the values have been ${erased}` : ''}`];
    return diff.filter(({ audit, breaking }) => !audit && !breaking).map(({ description }) => column + description);
  };
  // An entity that comes or goes brings or takes all its values, which are no news of their own.
  const isKey = ({ urn, aspectName }: NotedChange): boolean => aspectName.endsWith('Key') && assetOf(urn) === urn;
  const breaks = changes.flatMap(breaksIn);
  const removals = breaks.filter(({ kind }) => kind === 'entityRemoved');
  const told = changes.some(isKey) ? changes.filter((each) => isKey(each) || each.failedAssertion) : changes;
  const breaking = (removals.length > 0 ? removals : breaks).map(({ description }) => `Breaking: ${description}`);
  const all = [...new Set([...breaking, ...told.flatMap(sentencesOf)])];
  const lines = all.slice(0, MAX_LISTED).map((sentence) => [plain(`• ${sentence}`)]);
  return all.length > MAX_LISTED ? [...lines, [plain(`• and ${all.length - MAX_LISTED} more`)]] : lines;
}

function whatItReaches(impact: Impact | undefined, whyNot: string | undefined, names: Names): Line[] {
  if (!impact) return [[plain(`What it reaches is not known: ${whyNot ?? 'it was not traced'}`)]];
  const { downstream, truncated } = impact;
  if (downstream.length === 0) return [[plain('It reaches nothing downstream.')]];
  const owners = [...new Set(downstream.flatMap((asset) => asset.owners))];
  const reached = (label: string, assets: Impact['downstream']): Line[] =>
    assets.length === 0
      ? []
      : [
          [
            plain(`${label} ${truncated ? 'at least ' : ''}${counted(assets.length, 'asset')}: `),
            ...names.list(assets.map(({ urn }) => urn)),
          ],
        ];
  return [
    ...reached(
      'Reaches',
      downstream.filter(({ traced }) => traced),
    ),
    ...reached(
      'May reach',
      downstream.filter(({ traced }) => !traced),
    ),
    owners.length > 0 ? [plain('Owned by '), ...names.list(owners)] : [plain('None of them has an owner.')],
  ];
}

class Names {
  private readonly known: ReadonlyMap<string, string>;

  constructor(
    private readonly notice: Notice,
    private readonly publicUrl: string | undefined,
  ) {
    const tables = [notice.displayNames, ...(notice.delivery.impact ?? []).map((each) => each.displayNames ?? {})];
    this.known = new Map(tables.flatMap((table) => Object.entries(table)));
  }

  /** A dataset goes by the name in its URN, which has its schema. */
  of(urn: string): string {
    const [first = urn, second = first] = partsOf(urn);
    const inUrn = decodeUrnPart(second);
    return literal(entityTypeOf(urn) === 'dataset' ? inUrn : (this.known.get(urn) ?? inUrn));
  }

  link(urn: string): Words {
    return { text: this.of(urn), url: this.urlOf('entity', 'urn', urn) };
  }

  page(text: string, page: string, parameter: string): Words {
    return { text: literal(text), url: this.urlOf(page, parameter, text) };
  }

  list(urns: readonly string[], wordsOf = (urn: string): Words => this.link(urn)): Words[] {
    const listed = urns.slice(0, MAX_LISTED).flatMap((urn, at) => [...(at > 0 ? [plain(', ')] : []), wordsOf(urn)]);
    return urns.length > MAX_LISTED ? [...listed, plain(` and ${urns.length - MAX_LISTED} more`)] : listed;
  }

  byline(): Line {
    const { actors, runIds } = this.notice.totals;
    const runs = runIds.filter((id) => id !== NO_RUN && !isSingleEdit(id));
    const inRuns = [
      plain(runs.length === 1 ? ' in run ' : ' in runs '),
      ...this.list(runs, (id) => this.page(id, 'run', 'id')),
    ];
    return [plain('By '), ...this.list(actors), ...(runs.length > 0 ? inRuns : [])];
  }

  /** Slack refuses a whole message for one link that is too long. */
  private urlOf(page: string, parameter: string, value: string): string | undefined {
    const url =
      this.publicUrl && `${this.publicUrl}/ui/${page}?${new URLSearchParams({ [parameter]: value }).toString()}`;
    return url && url.length <= 2000 ? url : undefined;
  }
}

function kindOf(urn: string): string {
  const [first = ''] = partsOf(urn);
  return `${entityTypeOf(first) === 'dataPlatform' ? (partsOf(first)[0] ?? '') : ''} ${entityTypeOf(urn)}`.trim();
}

function plain(text: string): Words {
  return { text: literal(text) };
}

/**
 * One short line. Notification previews and chats that imitate Slack read mentions even in literal text, so a zero-width space
 * breaks up whatever looks like one.
 */
function literal(text: string): string {
  const characters = [...text.slice(0, 2 * MAX_CHARACTERS + 2)];
  return (characters.length > MAX_CHARACTERS ? `${characters.slice(0, MAX_CHARACTERS - 1).join('')}…` : text)
    .replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .replace(/<(?=[!@#]|at\b|[a-z]+:\/\/)|@(?=channel|here|everyone|all)|\](?=\()|\{(?=\{)/gi, '$&\u200b');
}
