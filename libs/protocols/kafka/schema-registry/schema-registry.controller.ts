import { Body, Controller, Get, HttpCode, Param, Post, UseFilters } from '@nestjs/common';
import { z } from 'zod';
import { Failure, quote } from '#base/errors';
import { SchemaStore, type RegisteredSchema } from '#core/catalog';
import { Open } from '#server/http';
import { topicsOf } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { incompatibility, parseSchema, type AvroSchema } from '../avro/index.js';
import { RegistryError, RegistryErrorFilter } from './registry-error.js';
import { subjectsOf } from './subjects.js';

// Anybody may register, because DataHub's Kafka clients send no token. These bound what that can store.
const MAX_VERSIONS = 100;
const MAX_SCHEMA = 1024 * 1024;

const registration = z.object({ schema: z.string(), schemaType: z.literal('AVRO').nullish() });

/** The part of Confluent's schema registry API that producers and consumers call. */
@Controller('schema-registry/api')
@UseFilters(RegistryErrorFilter)
export class SchemaRegistryController {
  private readonly envelopes: ReadonlyMap<string, AvroSchema>;

  constructor(
    private readonly schemas: SchemaStore,
    private readonly settings: Settings,
  ) {
    this.envelopes = subjectsOf(topicsOf(settings));
  }

  @Open()
  @Get('subjects')
  subjects(): string[] {
    this.requireInUse();
    return [...this.envelopes.keys()];
  }

  @Open()
  @Get('schemas/ids/:id')
  async schema(@Param('id') id: string): Promise<{ schema: string }> {
    this.requireInUse();
    const found = /^\d+$/.test(id) ? await this.schemas.byId(Number(id)) : undefined;
    if (!found) throw new RegistryError('noSchema', `no schema has the id ${quote(id)}`);
    return { schema: found.schema };
  }

  @Open()
  @Get('subjects/:subject/versions')
  async versions(@Param('subject') subject: string): Promise<number[]> {
    return (await this.versionsOf(subject)).map(({ version }) => version);
  }

  @Open()
  @Get('subjects/:subject/versions/:version')
  async version(@Param('subject') subject: string, @Param('version') version: string): Promise<RegisteredSchema> {
    const versions = await this.versionsOf(subject);
    const isLatest = version === 'latest' || version === '-1';
    const found = isLatest ? versions.at(-1) : versions.find((each) => String(each.version) === version);
    if (!found) throw new RegistryError('noVersion', `${subject} has no version ${quote(version)}`);
    return found;
  }

  @Open()
  @Post('subjects/:subject/versions')
  @HttpCode(200)
  async register(@Param('subject') subject: string, @Body() body: unknown): Promise<{ id: number }> {
    const envelope = this.envelopeOf(subject);
    const schema = schemaIn(body);
    const problem = incompatibility(envelope, schema);
    if (problem) throw new RegistryError('incompatible', `the schema is incompatible with ${subject}: ${problem}`);
    const registered = await this.schemas.register(subject, schema.text, MAX_VERSIONS);
    if (!registered) throw new RegistryError('full', `${subject} has reached the limit of ${MAX_VERSIONS} schemas`);
    return { id: registered.id };
  }

  @Open()
  @Post('subjects/:subject')
  @HttpCode(200)
  async lookUp(@Param('subject') subject: string, @Body() body: unknown): Promise<RegisteredSchema> {
    const versions = await this.versionsOf(subject);
    const { text } = schemaIn(body);
    const found = versions.find(({ schema }) => schema === text);
    if (!found) throw new RegistryError('noSchema', `this schema is not registered under ${subject}`);
    return found;
  }

  private versionsOf(subject: string): Promise<RegisteredSchema[]> {
    this.envelopeOf(subject);
    return this.schemas.list(subject);
  }

  private envelopeOf(subject: string): AvroSchema {
    const envelope = this.envelopes.get(subject);
    const known = this.subjects().join(', ');
    if (!envelope) throw new RegistryError('noSubject', `unknown subject ${quote(subject)}; the subjects are ${known}`);
    return envelope;
  }

  /** An id from here would be looked up in the other registry, and name another schema there. */
  private requireInUse(): void {
    if (this.settings.schemaRegistry)
      throw new Failure('misdirected', 'this catalog runs with --schema-registry: use that registry instead');
  }
}

function schemaIn(body: unknown): AvroSchema {
  const text = registration.safeParse(body).data?.schema;
  if (text === undefined) throw new RegistryError('invalid', 'expected {"schema": "<an Avro schema, as a string>"}');
  if (text.length > MAX_SCHEMA) throw new RegistryError('invalid', 'the schema is over the limit of 1 MiB');
  const schema = parseSchema(text);
  if (!schema.ok) throw new RegistryError('invalid', schema.error);
  return schema.value;
}
