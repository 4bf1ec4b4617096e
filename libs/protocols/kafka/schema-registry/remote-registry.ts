import { unescape } from 'node:querystring';
import { z } from 'zod';
import { messageOf, quote } from '#base/errors';
import { SchemaRegistry } from './schema-registry.js';

const MEDIA_TYPE = 'application/vnd.schemaregistry.v1+json';
const TIMEOUT_MS = 10_000;

/** A registry with Confluent's API. The user and password of its URL become basic authentication, and are never logged. */
export class RemoteRegistry extends SchemaRegistry {
  private readonly base: string;
  private readonly headers: Record<string, string> = { accept: `${MEDIA_TYPE}, application/json` };

  constructor(url: string) {
    super();
    const { origin, pathname, username, password } = new URL(url);
    this.base = origin + pathname.replace(/\/$/, '');
    if (username)
      this.headers.authorization = `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
  }

  async register(subject: string, schema: string): Promise<number> {
    const reply = await this.call(`subjects/${encodeURIComponent(subject)}/versions`, { schema });
    return (await this.read(reply, z.object({ id: z.int() }))).id;
  }

  async byId(id: number): Promise<string | undefined> {
    const reply = await this.call(`schemas/ids/${id}`);
    if (reply.status !== 404) return (await this.read(reply, z.object({ schema: z.string() }))).schema;
    await reply.body?.cancel();
    // A mistyped URL answers 404 to everything, and must not have every good record rejected.
    await this.read(await this.call('subjects'), z.array(z.string()));
    return undefined;
  }

  private async call(path: string, body?: object): Promise<Response> {
    try {
      return await fetch(`${this.base}/${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { ...this.headers, ...(body && { 'content-type': MEDIA_TYPE }) },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
    } catch (error) {
      const why = messageOf((error as Error).cause ?? error);
      throw new Error(`the schema registry at ${this.base} cannot be reached: ${why}`, { cause: error });
    }
  }

  private async read<T>(reply: Response, shape: z.ZodType<T>): Promise<T> {
    const text = await reply.text();
    try {
      if (reply.ok) return shape.parse(JSON.parse(text));
    } catch (cause) {
      throw new Error(`${this.base} does not answer like a schema registry: ${quote(text)}`, { cause });
    }
    throw new Error(`the schema registry at ${this.base} answered ${reply.status}: ${quote(text)}`);
  }
}
