import { messageOf } from './problem.js';

/** If a connection failed for a reason of TLS, that reason and its remedy. */
export function tlsFaultOf(error: unknown): string | undefined {
  const { code = '' } = (error ?? {}) as { code?: string };
  const message = messageOf(error).trim();
  if (message.includes('wrong version number') || code === 'ERR_SSL_PACKET_LENGTH_TOO_LONG')
    return 'it does not speak TLS, so its URL begins with http://';
  if (/SELF_SIGNED|^UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code))
    return `its certificate is not trusted (${message}); name its CA's file in NODE_EXTRA_CA_CERTS`;
  return code.includes('CERT') ? `its certificate is refused (${message})` : undefined;
}
