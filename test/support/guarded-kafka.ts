import { freePorts } from '../../scripts/services/free-ports.js';
import { startKafka } from '../../scripts/services/kafka.js';
import { cuttableLink } from './cuttable-link.js';
import { PASSWORD } from './secure-kafka.js';

const SECURITY = 'org.apache.kafka.common.security';

/**
 * Real Kafka with an authorizer and three listeners. `hosts` and `linkHosts` allow everything, and the second is behind
 * `link`. `saslHosts` allows only what ACLs grant, to the user `limited` by PLAIN or to the subject of an issuer's token.
 */
export async function startGuardedKafka(issuerUrl: string) {
  const { far } = await freePorts('far');
  const link = await cuttableLink(`http://127.0.0.1:${far}`);
  const linkHosts = new URL(link.url).host;
  const oauth = 'listener.name.sasl.oauthbearer.sasl';
  const kafka = await startKafka({
    javaFlags: [`-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=${issuerUrl}/keys`],
    properties({ plain, extra, controller }) {
      const direct = `PLAINTEXT://127.0.0.1:${plain},SASL://127.0.0.1:${extra},CONTROLLER://127.0.0.1:${controller}`;
      return {
        listeners: `${direct},FAR://127.0.0.1:${far}`,
        'advertised.listeners': `${direct},FAR://${linkHosts}`,
        'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,FAR:PLAINTEXT,SASL:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT',
        'auto.create.topics.enable': 'false',
        'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
        'super.users': 'User:ANONYMOUS',
        'sasl.enabled.mechanisms': 'PLAIN,OAUTHBEARER',
        'listener.name.sasl.plain.sasl.jaas.config': `${SECURITY}.plain.PlainLoginModule required user_limited="${PASSWORD}";`,
        [`${oauth}.jaas.config`]: `${SECURITY}.oauthbearer.OAuthBearerLoginModule required;`,
        [`${oauth}.server.callback.handler.class`]: `${SECURITY}.oauthbearer.OAuthBearerValidatorCallbackHandler`,
        'sasl.oauthbearer.jwks.endpoint.url': `${issuerUrl}/keys`,
        'sasl.oauthbearer.expected.audience': 'kafka',
      };
    },
  });
  const stop = () => (link.close(), kafka.stop());
  return { hosts: kafka.hosts, saslHosts: `127.0.0.1:${kafka.ports.extra}`, linkHosts, link, stop };
}
