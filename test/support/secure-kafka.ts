import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startKafka } from '../../scripts/services/kafka.js';
import { findProgram, runToEnd } from '../../scripts/services/prerequisite.js';

export const PASSWORD = 'tessellate-9';
const SECURITY = 'org.apache.kafka.common.security';

/** Real Kafka with a second listener, which asks for TLS and for SASL by PLAIN or SCRAM-SHA-512. */
export async function startSecureKafka(folder: string) {
  const [key, certificate, keystore] = ['key.pem', 'certificate.pem', 'keystore.pem'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1';
  await runToEnd(findProgram('openssl', 'OpenSSL'), [...request.split(' '), '-keyout', key, '-out', certificate]);
  writeFileSync(keystore, Buffer.concat([readFileSync(key), readFileSync(certificate)]));

  const kafka = await startKafka({
    formatArgs: [`--add-scram=SCRAM-SHA-512=[name=catalog,password=${PASSWORD}]`],
    properties: ({ plain, extra, controller }) => ({
      listeners: `PLAINTEXT://127.0.0.1:${plain},SECURE://127.0.0.1:${extra},CONTROLLER://127.0.0.1:${controller}`,
      'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,SECURE:SASL_SSL,CONTROLLER:PLAINTEXT',
      'auto.create.topics.enable': 'false',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': keystore,
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-512',
      'listener.name.secure.plain.sasl.jaas.config': `${SECURITY}.plain.PlainLoginModule required user_catalog="${PASSWORD}";`,
      'listener.name.secure.scram-sha-512.sasl.jaas.config': `${SECURITY}.scram.ScramLoginModule required;`,
    }),
  });
  const secureFlags = (mechanism: string, password = PASSWORD): string[] => [
    ...['--kafka', `127.0.0.1:${kafka.ports.extra}`, '--kafka-tls-ca', certificate],
    ...['--kafka-sasl', mechanism, '--kafka-username', 'catalog', '--kafka-password', password],
  ];
  return { ...kafka, secureFlags };
}
