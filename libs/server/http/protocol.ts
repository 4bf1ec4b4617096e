import type { DynamicModule, Provider, Type } from '@nestjs/common';
import type { JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import type { Role } from '#server/settings';

/** Routes and background work. They may inject the ports that the server's apps export, and each other. */
export interface ProtocolPart {
  readonly controllers?: readonly Type[];
  readonly providers?: readonly Provider[];
}

export interface ErrorReply {
  readonly status: number;
  readonly body: object;
  readonly type?: string;
  /** The scheme that a 401 asks for: `Bearer`, unless given. */
  readonly scheme?: string;
}

/** A protocol's share of the OpenAPI 3.0 document. */
export interface DocumentPart {
  readonly tags: readonly JsonObject[];
  readonly paths: JsonObject;
  readonly components: Readonly<Record<string, JsonObject>>;
}

/** All that a server knows of a protocol. Each folder of `libs/protocols` exports one, and an app lists those that it speaks. */
export interface Protocol {
  /** Needs only ports that every server has. */
  readonly everywhere?: ProtocolPart;
  /** Needs the database. A lone broker forwards these routes. */
  readonly coordinator?: ProtocolPart;
  /** Needs the index. */
  readonly broker?: ProtocolPart;
  /** Brings the log to a broker that has no coordinator in its process. */
  readonly loneBroker?: ProtocolPart;
  /** Whether a request is for a route of `broker`, so that a lone coordinator can say where to send it. */
  readonly isIndexQuery?: (url: string, method: string) => boolean;
  /** Matches the `@Open()` routes of `coordinator`, so that a lone broker forwards them without a credential. */
  readonly openPaths?: RegExp;
  /** Its error for a request to this URL, or nothing if the URL is not one of its own. The default is a problem document. */
  readonly errorReply?: (url: string, status: number, message: string) => ErrorReply | undefined;
  /** Turns a URL that the router could not tell from another into one that it can. */
  readonly rewriteUrl?: (method: string | undefined, url: string) => string;
  readonly document?: (model: Model) => DocumentPart;
}

/** What a server runs: a module that exports ports, and the protocols that are mounted over them. */
export interface App {
  readonly ports: Type | DynamicModule;
  readonly protocols: readonly Protocol[];
}

/** The protocols that this server speaks. A class only so that it can be injected. */
export abstract class Protocols extends Array<Protocol> {}

const PARTS = {
  serve: ['everywhere', 'coordinator', 'broker'],
  coordinator: ['everywhere', 'coordinator'],
  broker: ['everywhere', 'broker', 'loneBroker'],
} as const satisfies Record<Role, readonly (keyof Protocol)[]>;

/** A module of the protocol's parts for this role. It sees what `ports` exports, and nothing else of an app. */
export function protocolModule(protocol: Protocol, role: Role, ports: App['ports']): DynamicModule {
  const parts = PARTS[role].flatMap((name) => protocol[name] ?? []);
  return {
    module: class ProtocolModule {},
    imports: [ports],
    controllers: parts.flatMap(({ controllers = [] }) => controllers),
    providers: parts.flatMap(({ providers = [] }) => providers),
  };
}
