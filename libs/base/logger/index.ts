import { destination, pino, stdTimeFunctions } from 'pino';

type Level = 'debug' | 'info' | 'warn' | 'error';

/** A server's log: one JSON object a line, on standard error. */
export abstract class Logger {
  abstract debug(message: string, details?: object): void;
  abstract info(message: string, details?: object): void;
  abstract warn(message: string, details?: object): void;
  abstract error(message: string, details?: object): void;
}

export function createLogger(level: Level): Logger {
  const logger = pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ dest: 2, sync: true }),
  );
  const at =
    (name: Level): Logger[Level] =>
    (message, details = {}) =>
      logger[name](details, message);
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
