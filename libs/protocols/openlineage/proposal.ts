import { z } from 'zod';
import { isJsonObject, type Json } from '#base/json';
import { JOB_RUN_PREFIX, type Plan, type Proposal, type Unreadable } from '#core/events';
import { reportOf } from './event/dataset-report.js';
import { jobReportOf } from './event/job-report.js';
import { eventSchema, type Event } from './event/schema.js';
import { datasetEventPlan, jobEventPlan, runEventPlan } from './merge/plans.js';
import { digestOf } from './merge/state.js';
import { jobNameOf, runUrn } from './names/job-names.js';
import type { Mapping } from './names/mapping.js';

const MAX_PROBLEMS = 5;

/** One event as one proposal, which stands or falls as a whole. */
export function proposalOf(sent: Json | undefined, mapping: Mapping): Proposal | Unreadable {
  if (!isJsonObject(sent))
    return {
      unreadable: `an event must be a JSON object${Array.isArray(sent) ? '; a list goes to /api/v1/lineage/batch' : ''}`,
    };
  const parsed = eventSchema.safeParse(sent, { error: (issue) => (issue.input === undefined ? 'missing' : undefined) });
  if (parsed.success) return eventProposal(parsed.data, mapping);
  const problems = parsed.error.issues.slice(0, MAX_PROBLEMS);
  return { unreadable: problems.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`).join('; ') };
}

function eventProposal(event: Event, mapping: Mapping): Proposal | Unreadable {
  const { eventTime, run, job, dataset } = event;
  const subject = job ?? (run ? undefined : dataset);
  if (!subject) return { unreadable: run ? 'job: missing' : 'job: missing, and there is no dataset either' };
  if (job && !run && event.eventType) return { unreadable: 'run: missing, but the event has an eventType' };
  const runId = run?.runId ?? digestOf([subject.namespace, subject.name, eventTime]);
  const propose = (urn: string, plan: Plan): Proposal => ({
    urn,
    changeType: 'UPSERT',
    plan,
    systemMetadata: { runId: JOB_RUN_PREFIX + runId, pipelineName: subject.namespace },
  });

  if (!job) {
    const report = reportOf(dataset ?? { namespace: subject.namespace, name: subject.name }, mapping, false);
    return propose(report.urn, datasetEventPlan(runId, report, eventTime, subject.namespace));
  }
  const report = jobReportOf(event, job, mapping);
  if (run) return propose(runUrn(runId), runEventPlan(runId, report, mapping));
  return propose(jobNameOf(report.facts, mapping).flow.urn, jobEventPlan(runId, report, mapping));
}
