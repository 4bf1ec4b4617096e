import { counted } from '#base/plurals';
import { impactTables } from '../lineage/impact.js';
import { labelOf } from '../lineage/labels.js';
import { indented } from '../terminal/words.js';
import type { GateReport, JudgedBreak, Remark } from './report.js';
import { allowanceOf, firstOf, summaryOf } from './summary.js';

const MAX_ASSETS = 100;
const MAX_DETAILS = 10;

export function textReport(report: GateReport): string[] {
  const { breaks, doubts, warnings, displayNames } = report;
  const having = (status: JudgedBreak['status']): JudgedBreak[] => breaks.filter((each) => each.status === status);
  const titleOf = (broken: JudgedBreak): string => `${labelOf(broken)}: ${broken.description}`;
  const blocking = having('blocking');
  const sections = [
    ...blocking.map((broken) => {
      const [assets, more] = firstOf(broken.affected, MAX_ASSETS);
      const cut = broken.truncated ? ['The list is truncated.'] : [];
      return [`Breaks ${titleOf(broken)}`, ...indented([...impactTables({ assets, displayNames }), ...more, ...cut])];
    }),
    blocking.length > 0
      ? ['To accept a break, add its line to the --allow file:', ...indented(blocking.map(allowanceOf))]
      : [],
    having('allowed').map(
      (broken) =>
        `Allowed ${titleOf(broken)}; it reaches ${counted(broken.affected.length, 'asset')}${broken.reason ? ` (${broken.reason})` : ''}`,
    ),
    having('contained').map(
      (broken) =>
        `Safe ${titleOf(broken)}; ${broken.adapted.length > 0 ? 'the change covers its readers' : 'nothing known reads it'}`,
    ),
    [...warnings.flatMap(remarkLines('warning')), ...doubts.flatMap(remarkLines('cannot tell'))],
  ];
  return [...sections.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])), summaryOf(report)];
}

function remarkLines(label: string): (remark: Remark) => string[] {
  return ({ message, details }) => [`${label}: ${message}:`, ...indented(firstOf(details, MAX_DETAILS).flat())];
}
