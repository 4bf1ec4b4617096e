import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Rig } from './rig.js';
import type { Figures } from './writes.js';

/** `empty` takes every write and stores none. */
type Side = 'source' | 'copy' | 'empty';

interface Ended {
  readonly peakMb: number;
  readonly cpuSeconds: number;
  readonly totals: Record<string, number>;
}

const VERSIONED = ['datasetKey', 'globalTags', ...Array.from({ length: 7 }, (_, n) => `aspect${n}`)];
const POINTS = 'datasetProfile';
/** One dataset in this many has as many points, so that each has ten values on average. */
const POINTS_EVERY = 250;
const VALUES_PER_DATASET = VERSIONED.length + 1;
/** Without a limit, the peak would only show how long V8 leaves garbage lying. A command that outgrows it fails. */
const HEAP_LIMIT = '--max-old-space-size=64';
const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

const urnOf = (n: number): string => `urn:li:dataset:(urn:li:dataPlatform:hive,warehouse.table_${n},PROD)`;
const numberOf = (urn: string): number => Number(/_(\d+),/.exec(urn)?.[1]);

/**
 * The peak memory of `cadastre mirror` and `cadastre compare`, at a size and at a tenth of it. Both catalogs are generated
 * as they are read, so the figures are those of the commands alone.
 */
export async function measureMirror(aspects: number): Promise<Figures> {
  const figures: Figures = {};
  for (const [prefix, size] of [['small', aspects / 10] as const, ['large', aspects] as const]) {
    await Rig.with(async (rig) => {
      const url = await serveGenerated(rig, size / VALUES_PER_DATASET);
      const state = ['--state', join(rig.folder(), 'state.json')];
      const jobs = [
        ['mirror', 'copied', ['mirror', '--from', `${url}/source`, '--server', `${url}/empty`, ...state]],
        ['compare', 'equal', ['compare', '--with', `${url}/source`, '--server', `${url}/copy`]],
        ['compareEmpty', 'differences', ['compare', '--with', `${url}/source`, '--server', `${url}/empty`]],
      ] as const;
      for (const [name, counter, args] of jobs) {
        const { peakMb, cpuSeconds, totals } = await runCommand(args);
        if (totals[counter] !== size) throw new Error(`${name}: ${totals[counter]} ${counter}, and not ${size}`);
        figures[`${prefix}.${name}PeakMb`] = peakMb;
        figures[`${prefix}.${name}CpuSeconds`] = cpuSeconds;
      }
    });
  }
  return figures;
}

async function runCommand(args: readonly string[]): Promise<Ended> {
  const command = [
    HEAP_LIMIT,
    '--import',
    REPORT_USAGE,
    'dist/apps/cli/src/main.js',
    ...args,
    '--json',
    '--rate',
    '1000000',
  ];
  const child = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'pipe'] });
  const notes = text(child.stderr);
  let last = '';
  for await (const line of createInterface(child.stdout)) last = line;
  if (last === '') throw new Error(`${args[0]} gave no result: ${await notes}`);
  const usage = JSON.parse((await notes).trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  return {
    peakMb: usage.maxRSS / 1024,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    totals: JSON.parse(last) as Ended['totals'],
  };
}

async function serveGenerated(rig: Rig, datasets: number): Promise<string> {
  const server = createServer((request, reply) => {
    void answer(request, datasets).then((body) => reply.setHeader('content-type', 'application/json').end(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  rig.atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function answer(request: IncomingMessage, datasets: number): Promise<string> {
  const [url = '', body] = [request.url, await text(request)];
  const side = url.split('/')[1] as Side;
  if (url.includes('/proposals')) {
    const count = body.split('"changeType"').length - 1;
    return JSON.stringify({ results: Array<object>(count).fill({ status: 'applied', version: 1 }) });
  }
  if (url.includes('/specifications')) {
    const aspectSpecs = [...VERSIONED, POINTS].map((name) => ({
      aspectAnnotation: { name, timeseries: name === POINTS },
    }));
    return JSON.stringify({ total: 1, elements: [{ name: 'dataset', keyAspectName: VERSIONED[0], aspectSpecs }] });
  }
  if (url.endsWith('listUrns')) {
    const { start, count } = JSON.parse(body) as Record<'start' | 'count', number>;
    const total = side === 'empty' ? 0 : datasets;
    const entities = Array.from({ length: Math.min(count, total - start) }, (_, n) => urnOf(start + n));
    return JSON.stringify({ value: { entities, total } });
  }
  if (url.includes('/batchGet'))
    return side === 'empty' ? '[]' : `[${(JSON.parse(body) as { urn: string }[]).map(entityText).join(',')}]`;
  if (url.endsWith('getTimeseriesAspectValues')) {
    const asked = JSON.parse(body) as { urn: string; endTimeMillis?: number; limit: number };
    const { urn, endTimeMillis = POINTS_EVERY, limit } = asked;
    const length = numberOf(urn) % POINTS_EVERY === 0 ? Math.min(limit, endTimeMillis) : 0;
    const values = Array.from({ length }, (_, n) => ({
      aspect: { value: `{"timestampMillis":${endTimeMillis - n},"rowCount":${n + POINTS_EVERY - endTimeMillis}}` },
    }));
    return JSON.stringify({ value: { values } });
  }
  return '{}';
}

function entityText(wanted: { urn: string }): string {
  const n = numberOf(wanted.urn);
  const stamps = `"systemMetadata":{"runId":"nightly","version":"1"},"auditStamp":{"time":1,"actor":"urn:li:corpuser:etl"}`;
  const value = `{"name":"table_${n}","description":"${`Row ${n} of the warehouse. `.repeat(15)}"}`;
  const names = [...VERSIONED, ...(n % POINTS_EVERY === 0 ? [POINTS] : [])].filter((name) => name in wanted);
  return `{"urn":"${wanted.urn}",${names.map((name) => `"${name}":{"value":${value},${stamps}}`).join(',')}}`;
}
