/**
 * Whether `--webhook-allow` names the URL's host. An entry is a host, or `*.` and a domain for the hosts below it. With a port
 * it allows only that one.
 */
export function isAllowed(url: URL, entries: readonly string[]): boolean {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return entries.some((entry) => {
    const [, host = '', onlyPort = port] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
    return onlyPort === port && (host.startsWith('*.') ? url.hostname.endsWith(host.slice(1)) : url.hostname === host);
  });
}
