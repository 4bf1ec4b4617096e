import { describe, expect, it } from '@jest/globals';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { markdownReport } from './markdown-report.js';

function commentOn(text, count = 1) {
  const urn = `urn:li:dataset:(urn:li:dataPlatform:hive,${text},PROD)`;
  const gap = { upstream: urn, downstream: urn };
  const affected = [{ urn, names: [urn], distance: 1, owners: ['owner'], columns: [text], traced: false, gap }];
  const broken = { urn, names: [urn], column: text, description: text, reason: text, affected, adapted: [] };
  const breaks = ['blocking', 'allowed', 'contained'].flatMap((status) =>
    ['columnDropped', 'columnRetyped', 'lineageLost'].flatMap((kind) => Array(count).fill({ ...broken, status, kind })),
  );
  const remarks = [{ message: 'Something', details: [text] }];
  const displayNames = { [urn]: text, owner: text };
  const report = { verdict: 'fail', breaks, doubts: remarks, warnings: remarks, suggestedMaps: [], displayNames };
  return markdownReport(report as never).join('\n');
}

/** The document without what is inside its code spans. */
const outline = ({ type, value, children = [] }) => [type, type === 'inlineCode' || value, children.map(outline)];

describe('the comment for a pull request', () => {
  it.each([
    '@team #12 :tada: https://example.com',
    '[click](https://example.com) ![](x) <img src=x> <!--',
    '` @team `',
    '``` @team',
    'a\n\n# @team\r\n- b',
    '\\',
    '** | _ $x$',
  ])('shows %j only as code', (text) => {
    expect(outline(fromMarkdown(commentOn(text)))).toEqual(outline(fromMarkdown(commentOn('plain'))));
  });

  it('stays within the size of a comment, and says that it was cut', () => {
    const comment = commentOn('x'.repeat(1500), 500);
    expect(comment.length).toBeLessThan(65_536);
    expect(comment).toMatch(/Failed: 1500 breaking changes reach 1 asset[^]*does not fit in a comment/);
  });
});
