import { z } from 'zod';
import { Failure, type Result } from '#base/errors';
import { counted } from '#base/plurals';
import type { SearchHit } from '#core/api';
import { UNASKED_TYPES } from '#core/ask';
import type { Selection } from '#core/catalog';
import { checkEntityType, FIELD_PATHS, filterOf, parseCriterion, searchSchema } from '#core/indexing';
import { assetLine } from '../names.js';
import { listed, row, type Reply } from '../reply.js';
import { offset, tool, type Context } from '../tool.js';

const MAX_RESULTS = 25;

export const findAssets = tool({
  name: 'find_assets',
  title: 'Find assets',
  description:
    'Finds the tables, dashboards, jobs, terms and other assets that answer a question in plain words, best first, with the columns ' +
    'that match. Without a question, it counts and lists the assets that pass the filters.',
  input: z.strictObject({
    question: z.string().trim().optional().describe('Such as "refunds by country last quarter", or a name.'),
    type: z
      .string()
      .optional()
      .describe(
        'Such as dataset (any table, view, topic or file), dashboard, chart, dataJob, glossaryTerm, tag or corpuser.',
      ),
    filters: z
      .array(z.string())
      .max(20)
      .default([])
      .describe(
        'Such as `platform:snowflake`, `tag:pii`, `owner:Jane Doe`, `domain:Sales`, `column:email` or `-owners:*`.',
      ),
    limit: z.int().min(1).max(MAX_RESULTS).default(10),
    offset: offset.describe('Pages a list without a question.'),
  }),
  async run({ question, type, filters, limit, offset }, context) {
    const schema = searchSchema(context.model);
    const selection = {
      entityTypes: type === undefined ? [] : [valid('type', checkEntityType(schema, type))],
      filter: filterOf(filters.map((text) => valid('filters', parseCriterion(schema, text)))),
    };
    if (!question || question === '*') return list(context, selection, limit, offset);
    if (offset > 0)
      throw new Failure('invalid', 'the answers to a question have no pages: raise limit, or add filters');
    const { results, correctedText, unembedded } = await context.questions.ask(
      { ...selection, text: question, limit },
      context.principal,
    );
    if (results.length === 0)
      return { summary: 'Nothing matches. Try other words for the same thing, or fewer filters.' };
    return {
      summary: `The ${counted(results.length, 'closest asset')}, best first. Each matches some of the question, maybe not all.`,
      heading: correctedText ? [`nothing matched as typed, so the spelling was corrected to: ${correctedText}`] : [],
      lines: results.map(hitLine),
      notes: unembedded ? [`${counted(unembedded, 'asset')} took part by words alone, not by meaning.`] : [],
    };
  },
});

async function list(
  { search, principal, model }: Context,
  selection: Selection,
  limit: number,
  offset: number,
): Promise<Reply> {
  const sort = [{ field: '_entityName', descending: false }];
  const entityTypes = selection.entityTypes?.length
    ? selection.entityTypes
    : [...model.entities.keys()].filter((name) => !UNASKED_TYPES.includes(name));
  const { total, results } = await search.search(
    { ...selection, entityTypes, merge: true, sort, limit, offset },
    principal,
  );
  const next = offset + results.length;
  return {
    summary: `${counted(total, 'asset')} in all, by name.`,
    lines: results.map(assetLine),
    notes: next < total ? [`${total - next} more: call again with offset=${next}.`] : [],
  };
}

function hitLine(hit: SearchHit): string {
  const columns = hit.matches.filter(({ field }) => field === FIELD_PATHS).map(({ value }) => value);
  return row(assetLine(hit), listed('matching columns', columns), hit.description);
}

function valid<Value>(parameter: string, result: Result<Value>): Value {
  if (!result.ok) throw new Failure('invalid', `${parameter}: ${result.error}`);
  return result.value;
}
