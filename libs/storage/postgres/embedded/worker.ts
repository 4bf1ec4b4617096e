import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '#base/errors';
import { startDurablePglite } from './durable-pglite.js';
import { runMaintenance } from './maintenance.js';
import { joinBytes, type Reply, type Request } from './messages.js';

const MAINTENANCE_DELAY_MS = 2000;
const AUTHENTICATION_OK = Buffer.from('R\0\0\0\x08\0\0\0\0', 'latin1');
const READY_OUTSIDE_TRANSACTION = Buffer.from('Z\0\0\0\x05I', 'latin1');

const database = await startDurablePglite(workerData as string, crash);
let queue = Promise.resolve();
let betweenTransactions = true;
let maintenance: 'idle' | 'scheduled' | 'due' = 'idle';

parentPort?.on('message', (request: Request) => enqueue(() => serve(request)));
reply({ kind: 'started' });

function enqueue(task: () => Promise<void> | void): void {
  queue = queue
    .then(task)
    .then(keepUpIfDue)
    .catch((error) => crash(messageOf(error)));
}

async function serve(request: Request): Promise<void> {
  if (request.kind === 'stop') {
    await database.close();
    process.exit(0);
  }
  const bytes = request.kind === 'open' ? await openSession() : await exchange(request.bytes);
  betweenTransactions = READY_OUTSIDE_TRANSACTION.equals(bytes.subarray(-READY_OUTSIDE_TRANSACTION.length));
  reply({ kind: 'bytes', session: request.session, bytes }, [bytes.buffer]);
  scheduleMaintenance();
}

async function openSession(): Promise<Uint8Array<ArrayBuffer>> {
  await database.exec('ROLLBACK');
  await database.exec('DISCARD ALL');
  return joinBytes([AUTHENTICATION_OK, READY_OUTSIDE_TRANSACTION]);
}

async function exchange(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  await database.execProtocolRawStream(bytes, { onRawData: (chunk) => chunks.push(chunk.slice()) });
  return joinBytes(chunks);
}

/** Maintenance follows use, so an idle database costs nothing. */
function scheduleMaintenance(): void {
  if (maintenance !== 'idle') return;
  maintenance = 'scheduled';
  setTimeout(() => enqueue(() => void (maintenance = 'due')), MAINTENANCE_DELAY_MS);
}

async function keepUpIfDue(): Promise<void> {
  if (maintenance !== 'due' || !betweenTransactions) return;
  maintenance = 'idle';
  reply({ kind: 'maintenance', running: true });
  await runMaintenance(database);
  reply({ kind: 'maintenance', running: false });
}

function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
  parentPort?.postMessage(message, transfer);
}

/** In a worker, `process.exit` ends this thread alone. */
function crash(reason: string): never {
  reply({ kind: 'crashed', reason });
  process.exit(1);
}
