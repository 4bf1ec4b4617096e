import { join } from 'node:path';
import { findProgram, runToEnd } from '../../scripts/services/prerequisite.js';

/** Makes a CA in a folder, as `ca.crt`, which then issues certificates. */
export async function createAuthority(folder: string) {
  const openssl = (args: string) => runToEnd(findProgram('openssl', 'OpenSSL'), args.split(' '), { cwd: folder });
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  await openssl(`${request} -subj /CN=authority -keyout ca.key -out ca.crt`);
  return {
    ca: join(folder, 'ca.crt'),
    openssl,
    /** Writes `NAME.crt` and `NAME.key`. */
    async issue(name: string, subject = 'IP:127.0.0.1') {
      const extensions = `-addext subjectAltName=${subject} -addext basicConstraints=CA:FALSE`;
      await openssl(
        `${request} -subj /CN=${name} ${extensions} -CA ca.crt -CAkey ca.key -keyout ${name}.key -out ${name}.crt`,
      );
      return { cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) };
    },
  };
}
