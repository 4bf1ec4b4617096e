import { z } from 'zod';
import { Failure } from '#base/errors';
import { counted } from '#base/plurals';
import { changesSince, differencesOf, trimNotes, whenAndWho } from '../changes.js';
import { resolveAsset } from '../names.js';
import { row, timeOf } from '../reply.js';
import { parsePastTime, pastTime } from '../since.js';
import { asset, offset, tool } from '../tool.js';

const MAX_CHANGES = 200;

export const getHistory = tool({
  name: 'get_history',
  title: 'Get history',
  description: "Who changed what in one asset's schema, lineage, owners, tags or description, and when, newest first.",
  input: z.strictObject({
    asset,
    since: pastTime.optional(),
    aspect: z
      .string()
      .optional()
      .describe('Only this part, such as schemaMetadata, upstreamLineage, ownership or globalTags.'),
    offset,
  }),
  async run({ asset, since: when, aspect, offset }, context) {
    const since = when === undefined ? 0 : parsePastTime(when);
    const urn = await resolveAsset(context, asset);
    const [names = [urn]] = await context.search.assetNames({ urns: [urn] }, context.principal);
    const histories = [];
    for (const name of names) histories.push(await changesSince(context, { urn: name, aspect }, since, MAX_CHANGES));
    const changes = histories.flatMap((history) => history.changes).sort((a, b) => b.sequence - a.sequence);
    if (changes.length === 0 && (await context.search.summaries(names, context.principal)).length === 0)
      throw new Failure('notFound', `${urn} does not exist`);
    const all = await Promise.all(
      changes.map(async (change) => ({ change, differences: await differencesOf(context, change) })),
    );
    const told = all.filter(({ differences }) => differences.length > 0);
    return {
      summary: `${counted(told.length, 'change')}${when ? ` since ${timeOf(since)}` : ''}, newest first. Changes of stamps alone are left out.`,
      lines: told.flatMap(({ change, differences }) => [
        row(whenAndWho(change), change.aspectName, names.length > 1 && change.urn),
        ...differences.map((text) => `  ${text}`),
      ]),
      offset,
      notes: [
        ...(histories.some(({ isCut }) => isCut)
          ? [`Only the last ${MAX_CHANGES} changes of each name were read: name an aspect to see older ones.`]
          : []),
        ...(await trimNotes(context, since)),
      ],
    };
  },
});
