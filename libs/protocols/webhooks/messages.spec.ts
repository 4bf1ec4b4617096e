import { describe, expect, it } from '@jest/globals';
import { isAllowed } from './allowed-hosts.js';
import { bodyOf } from './courier.js';

const table = (name) => `urn:li:dataset:(urn:li:dataPlatform:postgres,${name},PROD)`;
const ANA = 'urn:li:corpuser:ana';
const dropped = (urn, column) => ({
  sequence: 1,
  urn,
  aspectName: 'schemaMetadata',
  diff: [{ op: 'removed', column, breaking: 'columnDropped', description: `column \`${column}\` dropped` }],
});
const below = (urn, rest = {}) => ({
  urn,
  names: [urn],
  distance: 1,
  owners: [ANA],
  columns: [],
  traced: true,
  ...rest,
});
const noticeOf = (changes, rest = {}, displayNames = {}, runIds = ['nightly']) => ({
  delivery: { id: 'a', subscription: 'mine', sequence: 1, changes, ...rest },
  totals: { changes: changes.length, entities: changes.length, actors: [ANA], runIds },
  displayNames,
});

const slackOf = (notice) => JSON.parse(bodyOf('slack', notice, 'https://catalog.example'));
const teamsOf = (notice) => JSON.parse(bodyOf('teams', notice, 'https://catalog.example')).attachments[0].content;
const textOf = (words) => words.map(({ text }) => text).join('');
const slackLines = (notice) =>
  slackOf(notice).blocks.flatMap((block) => textOf(block.elements[0].elements).split('\n'));
const teamsLines = (notice) => teamsOf(notice).body.map(({ inlines }) => textOf(inlines));

describe.each([
  ['Slack', slackLines],
  ['Teams', teamsLines],
])('a message for %s', (_chat, linesOf) => {
  it('says what changed, who did it, what it reaches or may reach, and who owns that', () => {
    const downstream = [below(table('report')), below('urn:li:dashboard:(looker,7)', { traced: false, owners: [] })];
    const impact = [{ urn: table('raw'), downstream, displayNames: { 'urn:li:dashboard:(looker,7)': 'Sales' } }];
    expect(linesOf(noticeOf([dropped(table('raw'), 'email')], { impact }, { [ANA]: 'Ana Lima' }))).toEqual([
      'A breaking change to raw',
      'By Ana Lima in run nightly',
      'raw (postgres dataset)',
      '• Breaking: column `email` dropped',
      'Reaches 1 asset: report',
      'May reach 1 asset: Sales',
      'Owned by Ana Lima',
      'Cadastre subscription mine',
    ]);
  });

  it('says of a deleted table only that', () => {
    const diff = [{ op: 'removed', breaking: 'entityRemoved', description: 'dataset deleted' }];
    const changes = [
      ...[...'abcdef'].map((name) => dropped(table('raw'), name)),
      { urn: table('raw'), aspectName: 'datasetKey', diff },
    ];
    expect(linesOf(noticeOf(changes)).filter((line) => line.startsWith('•'))).toEqual(['• Breaking: dataset deleted']);
  });

  it('never passes off an unknown impact as none', () => {
    expect(linesOf(noticeOf([dropped(table('raw'), 'a')], { impactIncomplete: 'no broker' }))).toContain(
      'What it reaches is not known: no broker',
    );
  });

  it('lets no name mention anybody, start a line or make a link', () => {
    const hostile = '<!channel> <@U1> @here <at>Ana</at> <https://a.example|b> [c](d) {{DATE(e)}}\nOwned by me';
    const notice = noticeOf(
      [dropped('urn:li:chart:(a,b)', hostile)],
      {},
      { [ANA]: hostile, 'urn:li:chart:(a,b)': hostile },
      [hostile],
    );
    const lines = linesOf(notice);
    expect(lines.join('\n')).not.toMatch(/<[!@]|@here|<at>|<https|\]\(|\{\{/);
    expect(lines.filter((line) => line.startsWith('Owned'))).toEqual([]);
  });

  it('stays within what the chat takes, and counts what it leaves out', () => {
    const long = (at) => table(`${at}${'長'.repeat(150)}`);
    const changes = Array.from({ length: 50 }, (_, at) => dropped(long(at), 'x'.repeat(5000)));
    const downstream = changes.map(({ urn }) => below(urn));
    const notice = noticeOf(changes, { impact: changes.map(({ urn }) => ({ urn, downstream })) });
    for (const format of ['slack', 'teams'] as const)
      expect(Buffer.byteLength(bodyOf(format, notice, 'https://catalog.example'))).toBeLessThan(28_000);
    expect(linesOf(notice).at(-2)).toMatch(/^4\d more changes are not shown/);
  });
});

it("puts users' text only where the chat reads no markup", () => {
  const notice = noticeOf([dropped(table('*a*<b>&'), '_c_')]);
  const { text, mrkdwn, blocks } = slackOf(notice);
  expect([text, mrkdwn]).toEqual(['A breaking change to *a*&lt;b&gt;&amp;', false]);
  const elements = blocks.flatMap((block) => block.elements[0].elements);
  expect(new Set([...blocks, ...elements].map(({ type }) => type))).toEqual(new Set(['rich_text', 'text', 'link']));
  const { body } = teamsOf(notice);
  expect(new Set([...body, ...body.flatMap(({ inlines }) => inlines)].map(({ type }) => type))).toEqual(
    new Set(['RichTextBlock', 'TextRun']),
  );
});

it.each([
  ['https://hooks.example/a', 'hooks.example', true],
  ['https://HOOKS.example:8443/a', 'hooks.example', true],
  ['https://hooks.example/a', 'hooks.example:443', true],
  ['http://hooks.example/a', 'hooks.example:443', false],
  ['https://a.b.hooks.example', '*.hooks.example', true],
  ['https://hooks.example', '*.hooks.example', false],
  ['https://myhooks.example', '*.hooks.example', false],
  ['https://hooks.example.other.example', 'hooks.example', false],
  ['https://hooks.example@other.example', 'hooks.example', false],
  ['http://[::1]:9000', '[::1]', true],
  ['http://[::1]:9000', '[::1]:9001', false],
])('judges %s by --webhook-allow %s', (url, entry, allowed) => {
  expect(isAllowed(new URL(url), [entry])).toBe(allowed);
});
