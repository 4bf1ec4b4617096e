import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { Failure } from '#base/errors';
import { counted } from '#base/plurals';
import { resultOf } from '#core/api';
import { EDIT_RUN_PREFIX } from '#core/events';
import { planEdits } from '#core/sheet';
import { resolveAsset } from '../names.js';
import { cut, listed, row } from '../reply.js';
import { asset, column, Refusal, tool } from '../tool.js';

/** As an edit, its author may undo it without the grant to roll back. */
const RUN_PREFIX = `${EDIT_RUN_PREFIX}agent-`;
const MAX_ECHO_LENGTH = 200;

const names = z.array(z.string().trim().min(1)).max(100).optional();
const labels = z.strictObject({ tags: names, terms: names });
const items = labels.extend({ owners: names.describe('Each may have a role: `Jane Doe (data steward)`.') });
const description = z
  .string()
  .max(100_000)
  .optional()
  .describe("Markdown. An empty one shows the source's text again.");

export const editAsset = tool({
  name: 'edit_asset',
  title: 'Edit an asset',
  description:
    'Sets descriptions, and adds or removes tags, terms and owners, of one asset and its columns. These go by name or URN, and must ' +
    'exist. All of a call is stored or none of it, as one run that later ingestion keeps and undo_edit takes back.',
  writes: true,
  input: z.strictObject({
    asset,
    description,
    add: items.optional(),
    remove: items.optional(),
    columns: z
      .array(z.strictObject({ column, description, add: labels.optional(), remove: labels.optional() }))
      .max(1000)
      .default([]),
  }),
  async run({ asset, columns, ...own }, context) {
    const { catalog, sink, principal } = context;
    const { urn } = await catalog.locateFor(principal, 'WRITE', await resolveAsset(context, asset));
    const { changes, proposals } = await planEdits(context, urn, [own, ...columns]);
    if (changes.length === 0) return { summary: 'Nothing was changed: the asset already is as the call says.' };

    const runId = `${RUN_PREFIX}${new Date().toISOString().slice(0, 10)}-${randomBytes(6).toString('hex')}`;
    const inRun = proposals.map((proposal) => ({ ...proposal, systemMetadata: { runId } }));
    const { outcomes } = await sink.submit({ proposals: inRun, principal, atomic: true, edit: true });
    const refusals = outcomes.map(resultOf).filter(({ status, code }) => status === 'rejected' && code !== 'aborted');
    if (refusals.length > 0) {
      const isRace = refusals.some(({ code }) => code === 'precondition');
      throw new Refusal({
        summary: `Nothing was changed: ${isRace ? 'somebody else was editing at the same time. Read the asset, then call again' : 'the catalog refused the edit'}.`,
        lines: refusals.map(({ urn, aspectName, error }) => row(urn, aspectName, error)),
      });
    }
    const echo = (texts: readonly string[]): string[] => texts.map((text) => cut(text, MAX_ECHO_LENGTH));
    return {
      summary: `Stored ${counted(changes.length, 'change')} as run ${runId}. undo_edit takes it back.`,
      heading: [urn],
      lines: changes.map(({ column, field, removed, added }) =>
        row(
          column ? `${field} of column ${column}` : field,
          listed('removed', echo(removed)),
          listed('added', echo(added)),
        ),
      ),
    };
  },
});

export const undoEdit = tool({
  name: 'undo_edit',
  title: 'Undo an edit',
  description: 'Takes back one call of edit_asset. What others have changed since stays.',
  writes: true,
  input: z.strictObject({ run: z.string().max(200).describe('The run that edit_asset named.') }),
  async run({ run: id }, { runs, principal }) {
    if (!id.startsWith(RUN_PREFIX))
      throw new Failure('invalid', `only a run of edit_asset can be undone here, and its id starts with ${RUN_PREFIX}`);
    const { restored, deleted, kept, conflicts } = await runs.rollBack(principal, { id, dryRun: false });
    return {
      summary: `Took back ${counted(restored + deleted, 'value')}${kept > 0 ? `, and left ${kept} as they are` : ''}.`,
      lines: conflicts.map(({ urn, aspectName, reason }) => row(urn, aspectName, `left: ${reason}`)),
    };
  },
});
