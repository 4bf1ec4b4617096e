import { createPrivateKey, X509Certificate } from 'node:crypto';
import { unwatchFile, watchFile } from 'node:fs';
import { createSecureContext, type Server } from 'node:tls';
import { Failure, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import { readTextFile } from '#base/text-file';

const CHECK_EVERY_MS = 1000;

interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** The files of `--tls-cert` and `--tls-key`. */
export class CertificateFiles {
  constructor(
    private readonly certFile: string,
    private readonly keyFile: string,
  ) {}

  /** Throws a failure that names the file at fault. */
  read(): KeyPair {
    const cert = about('--tls-cert', () => readTextFile(this.certFile));
    const key = about('--tls-key', () => readTextFile(this.keyFile));
    // OpenSSL would ask for the passphrase on the terminal.
    if (/BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED/.test(key))
      throw new Failure('invalid', `--tls-key: ${this.keyFile} has a passphrase; \`openssl pkey\` writes it without`);
    const certificate = about(`--tls-cert: ${this.certFile} is not a PEM certificate`, () => new X509Certificate(cert));
    const privateKey = about(`--tls-key: ${this.keyFile} is not a PEM private key`, () => createPrivateKey(key));
    if (!certificate.checkPrivateKey(privateKey))
      throw new Failure('invalid', `--tls-key: ${this.keyFile} is not the key of ${this.certFile}'s first certificate`);
    about('--tls-cert', () => createSecureContext({ cert, key }));
    return { cert, key };
  }

  /** Gives new connections the certificate that the files hold then. It polls, since a mounted secret changes by a link. */
  keepCurrent(server: Server, logger: Logger): void {
    const renew = (): void => {
      try {
        server.setSecureContext(this.read());
        logger.info(`reloaded ${this.certFile}`);
      } catch (error) {
        logger.error(`the last good certificate stays in use: ${messageOf(error)}`);
      }
    };
    for (const file of new Set([this.certFile, this.keyFile])) {
      watchFile(file, { interval: CHECK_EVERY_MS, persistent: false }, renew);
      server.once('close', () => unwatchFile(file, renew));
    }
  }
}

function about<T>(subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Failure('invalid', `${subject}: ${messageOf(error)}`);
  }
}
