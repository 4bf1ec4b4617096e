// Proposes a description for a table, as plain JSON on Kafka.
//
//   CADASTRE_KAFKA=localhost:9092 node examples/kafka/produce.js shop.orders "One row for each order"
import kafkajs from 'kafkajs';

const [table = 'shop.orders', description = 'One row for each order'] = process.argv.slice(2);
const urn = `urn:li:dataset:(urn:li:dataPlatform:postgres,${table},PROD)`;
const proposal = {
  entityType: 'dataset',
  entityUrn: urn,
  changeType: 'UPSERT',
  aspectName: 'datasetProperties',
  aspect: { json: { description } },
};

const kafka = new kafkajs.Kafka({ brokers: (process.env.CADASTRE_KAFKA ?? 'localhost:9092').split(',') });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
await producer.connect();
// The URN as key keeps one entity's proposals on one partition, and so in order.
await producer.send({ topic: 'MetadataChangeProposal_v1', messages: [{ key: urn, value: JSON.stringify(proposal) }] });
await producer.disconnect();
console.log(`Proposed a description for ${urn}`);
