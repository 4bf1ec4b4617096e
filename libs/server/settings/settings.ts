import { Option, type Command } from 'commander';
import { z } from 'zod';
import { Failure } from '#base/errors';
import { accessSettings, withAccess } from './access-settings.js';
import { kafkaSettings } from './kafka-settings.js';
import { openlineageSettings } from './openlineage-settings.js';
import { requireConsistentSearch, searchSettings } from './search-settings.js';
import { serverSettings } from './server-settings.js';
import type { Role, Setting } from './setting.js';
import { tableSettings } from './table-settings.js';
import { webhookSettings } from './webhook-settings.js';

const SETTINGS = {
  ...serverSettings,
  ...accessSettings,
  ...kafkaSettings,
  ...searchSettings,
  ...tableSettings,
  ...webhookSettings,
  ...openlineageSettings,
};

type Values = { readonly [Key in keyof typeof SETTINGS]: z.output<(typeof SETTINGS)[Key]['schema']> } & {
  readonly role: Role;
};
type Given = Record<string, string | string[] | true | undefined>;

/** Every setting of a server, parsed once. A class only so that it can be injected. */
export abstract class Settings extends (Object as unknown as new () => Values) {}

export interface NamedSetting extends Setting {
  readonly key: string;
  readonly flag: string;
  readonly variable: string;
}

export const ALL_SETTINGS: readonly NamedSetting[] = Object.entries<Setting>(SETTINGS).map(([key, setting]) => {
  const words = key.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
  return { ...setting, key, flag: `--${words.join('-')}`, variable: `CADASTRE_${words.join('_').toUpperCase()}` };
});

/** Gives a command the flags of a role, or only some of them. */
export function withSettings(command: Command, role: Role, only?: readonly (keyof typeof SETTINGS)[]): Command {
  const wanted = ({ key, roles }: NamedSetting): boolean =>
    roles.includes(role) && (only?.some((each) => each === key) ?? true);
  for (const setting of ALL_SETTINGS.filter(wanted)) command.addOption(optionOf(setting));
  return command;
}

/** A flag wins over its variable. Throws a failure that names the first bad setting, but never repeats its value. */
export function readSettings(role: Role, flags: Given, environment: NodeJS.ProcessEnv = process.env): Settings {
  const values: Record<string, unknown> = { role };
  for (const setting of ALL_SETTINGS) {
    const flag = flags[setting.key];
    const variable = setting.roles.includes(role) ? environment[setting.variable] || undefined : undefined;
    const given = flag === true ? 'true' : (flag ?? (setting.repeatable ? variable?.split(',') : variable));
    const parsed = setting.schema.safeParse(given);
    if (!parsed.success) {
      throw new Failure(
        'invalid',
        `${flag === undefined ? setting.variable : setting.flag} ${parsed.error.issues[0]?.message}`,
      );
    }
    values[setting.key] = parsed.data;
  }
  // The variable is also the clients' own, so it is often exported where a server is started.
  if (flags.tokenFile !== undefined && flags.token === undefined) values.token = undefined;
  return withAccess(requireConsistent(values as Values));
}

function requireConsistent(settings: Settings): Settings {
  if (settings.role === 'broker' && !settings.coordinator)
    throw new Failure('invalid', 'a broker needs --coordinator URL');
  if ((settings.tlsCert ?? settings.tlsKey) !== undefined && !(settings.tlsCert && settings.tlsKey))
    throw new Failure('invalid', '--tls-cert and --tls-key go together, and each names a file');
  if (settings.follow === 'kafka' && !settings.kafka)
    throw new Failure('invalid', '--follow kafka needs --kafka HOSTS');
  if (settings.demo && settings.databaseUrl)
    throw new Failure('invalid', '--demo keeps its data to itself, so it cannot be used with --database-url');
  requireConsistentSearch(settings);
  return settings;
}

function optionOf({ flag, argument, description, variable, repeatable, schema }: NamedSetting): Option {
  const fallback = schema instanceof z.ZodPrefault ? schema.def.defaultValue : schema.safeParse(undefined).data;
  const shown = typeof fallback === 'string' || typeof fallback === 'number' ? `default ${fallback}; ` : '';
  const option = new Option(
    argument ? `${flag} <${argument}>` : flag,
    `${description} (${repeatable ? 'repeatable; ' : ''}${shown}${variable})`,
  );
  // Commander would otherwise read --no-auth as the negation of --auth.
  option.negate = false;
  return repeatable ? option.argParser((value: string, earlier: string[] = []) => [...earlier, value]) : option;
}
