// Prints the change log from Kafka, one JSON object a line, until Ctrl-C.
//
//   CADASTRE_KAFKA=localhost:9092 CADASTRE_SERVER=http://localhost:8080 node examples/kafka/consume.js
import avro from 'avsc';
import kafkajs from 'kafkajs';

const server = process.env.CADASTRE_SERVER ?? 'http://localhost:8080';
const brokers = (process.env.CADASTRE_KAFKA ?? 'localhost:9092').split(',');
const types = new Map();
const places = new Map();

/** A value is a zero byte, the id of its schema in four bytes, then Avro. */
async function decode(value) {
  const id = value.readUInt32BE(1);
  if (!types.has(id)) {
    const reply = await fetch(`${server}/schema-registry/api/schemas/ids/${id}`);
    if (!reply.ok) throw new Error(`schema ${id}: ${await reply.text()}`);
    types.set(id, avro.Type.forSchema(JSON.parse((await reply.json()).schema)));
  }
  return types.get(id).fromBuffer(value.subarray(5));
}

const jsonOf = (aspect) => (aspect ? JSON.parse(aspect.value.toString()) : null);

async function eachMessage({ topic, partition, message }) {
  // Delivery is at least once. Within a partition and an epoch, new sequences only rise, so anything else is a repeat.
  // A real consumer stores both numbers together with its own results.
  const epoch = Number(message.headers['cadastre-epoch'] ?? 0);
  const sequence = Number(message.headers['cadastre-sequence']);
  const stream = `${topic}/${partition}`;
  const last = places.get(stream) ?? { epoch, sequence: 0 };
  if (epoch < last.epoch || (epoch === last.epoch && sequence <= last.sequence)) return;
  if (epoch > last.epoch) console.error(`${stream}: epoch ${epoch} begins, so earlier changes may have been undone`);

  const mcl = await decode(message.value);
  const { entityUrn: urn, aspectName, changeType } = mcl;
  const omitted = message.headers['cadastre-values-omitted']?.toString();
  const values = omitted ? { omitted } : { value: jsonOf(mcl.aspect), previousValue: jsonOf(mcl.previousAspectValue) };
  console.log(JSON.stringify({ sequence, urn, aspectName, changeType, ...values }));
  places.set(stream, { epoch, sequence });
}

const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.ERROR });
const consumer = kafka.consumer({ groupId: `example-${process.pid}`, maxWaitTimeInMs: 500 });
await consumer.connect();
await consumer.subscribe({
  topics: ['MetadataChangeLog_Versioned_v1', 'MetadataChangeLog_Timeseries_v1'],
  fromBeginning: true,
});
await consumer.run({ eachMessage });
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => consumer.disconnect());
