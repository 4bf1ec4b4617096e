import { counted } from '#base/plurals';
import type { AffectedAsset } from '#core/api';
import { kindOf, nameIn } from '../lineage/labels.js';
import { printable } from '../terminal/print.js';
import type { GateReport, JudgedBreak, Remark } from './report.js';
import { allowanceOf, firstOf, summaryOf } from './summary.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const MAX_TEXT_LENGTH = 500;
const MAX_ASSETS = 25;
const MAX_ITEMS = 10;

type NameOf = (urn: string) => string;

/**
 * A comment for a pull request. All text from the files or the catalog is in code spans, where nothing is markup, a link or a
 * mention. It has lists and no tables, because renderers differ on where a code span in a cell ends.
 */
export function markdownReport(report: GateReport): string[] {
  const { breaks, doubts, warnings, displayNames } = report;
  const nameOf: NameOf = (urn) => displayNames[urn] ?? nameIn(urn);
  const having = (status: JudgedBreak['status']): JudgedBreak[] => breaks.filter((each) => each.status === status);
  const owners = [...new Set(having('blocking').flatMap(({ affected }) => affected.flatMap((asset) => asset.owners)))];
  const blocks = [
    [`### Cadastre gate`, '', `**${summaryOf(report)}.**`, ''],
    ...doubts.map(remarkLines('Cannot tell')),
    ...warnings.map(remarkLines('Warning')),
    owners.length > 0 ? [`Owners to tell: ${codes(owners.map(nameOf), MAX_ASSETS)}`, ''] : [],
    ...having('blocking').map((broken) => blockingLines(broken, nameOf)),
    ...listed('Allowed', having('allowed'), ({ affected, reason }) =>
      [`reaches ${counted(affected.length, 'asset')}`, ...(reason ? [code(reason)] : [])].join(': '),
    ),
    ...listed('Safe', having('contained'), ({ adapted }) =>
      adapted.length > 0 ? 'the change covers its readers' : 'nothing known reads it',
    ),
  ];
  let length = 0;
  const shown = blocks.filter((lines) => (length += lines.join('\n').length + 1) <= MAX_LENGTH);
  const cut = shown.length < blocks.length ? ['', 'The rest does not fit in a comment. `--json` has it all.'] : [];
  return [...shown.flat(), ...cut];
}

function blockingLines(broken: JudgedBreak, nameOf: NameOf): string[] {
  const [assets, more] = firstOf(broken.affected, MAX_ASSETS);
  const items = [...assets.map((asset) => assetText(asset, nameOf)), ...more];
  return [
    `#### ${titleOf(broken)}`,
    '',
    ...[...items, ...(broken.truncated ? ['The list is truncated.'] : [])].map((item) => `- ${item}`),
    '',
    `To accept it, add to the allow file: ${code(allowanceOf(broken), Infinity)}`,
    '',
  ];
}

function assetText({ urn, names, distance, columns, owners, gap }: AffectedAsset, nameOf: NameOf): string {
  return [
    `${code(nameOf(urn))} (${code(kindOf(names))}), ${counted(distance, 'hop')} away`,
    ...(columns.length > 0 ? [`${columns.length > 1 ? 'columns' : 'column'} ${codes(columns, MAX_ITEMS)}`] : []),
    ...(gap ? [`perhaps affected, as ${code(nameOf(gap.downstream))} has no column lineage`] : []),
    owners.length > 0 ? `owned by ${codes(owners.map(nameOf), MAX_ITEMS)}` : 'no owner',
  ].join('; ');
}

function listed(heading: string, breaks: readonly JudgedBreak[], noteOf: (broken: JudgedBreak) => string): string[][] {
  if (breaks.length === 0) return [];
  return [[`#### ${heading}`, ''], ...breaks.map((broken) => [`- ${titleOf(broken)}; ${noteOf(broken)}`]), ['']];
}

function titleOf({ urn, kind, column = '', description }: JudgedBreak): string {
  const what = {
    entityRemoved: 'removed',
    columnDropped: `column ${code(column)} dropped`,
    columnRetyped: code(description.replaceAll('`', '')),
    lineageLost: `column ${code(column)} lost its lineage, and may be dropped or renamed`,
  };
  return `${code(nameIn(urn))}: ${what[kind]}`;
}

function remarkLines(label: string): (remark: Remark) => string[] {
  return ({ message, details }) => {
    const [shown, more] = firstOf(details, MAX_ITEMS);
    const items = [...shown.map((detail) => code(detail)), ...more];
    return [`**${label}:** ${message}:`, '', ...items.map((item) => `- ${item}`), ''];
  };
}

function codes(texts: readonly string[], max: number): string {
  const [shown, more] = firstOf(texts, max);
  return [...shown.map((text) => code(text)), ...more].join(', ');
}

/** Its fence is longer than any run of backticks in the text, and a line break cannot end it. */
function code(text: string, maxLength = MAX_TEXT_LENGTH): string {
  const line = printable(text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text) || ' ';
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + pad + line + pad + fence;
}
