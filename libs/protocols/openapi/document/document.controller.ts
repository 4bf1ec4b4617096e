import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Controller, Get, Header, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Failure } from '#base/errors';
import { stringifyJson } from '#base/json';
import type { Model } from '#model/registry';
import { LiveModel } from '#core/catalog';
import { KeyRead, Open, Protocols, type DocumentPart } from '#server/http';
import { VERSION } from '#server/settings';
import { openApiDocument } from './document.js';
import { PAGE, PAGE_POLICY, PAGE_SCRIPT } from './page.js';

const SWAGGER_UI_FILES = new Map([
  ['swagger-ui-bundle.js', 'text/javascript; charset=utf-8'],
  ['swagger-ui.css', 'text/css; charset=utf-8'],
]);

@Controller('openapi')
export class DocumentController {
  private readonly documents = new WeakMap<Model, string>();

  constructor(
    private readonly liveModel: LiveModel,
    private readonly protocols: Protocols,
  ) {}

  @Get('v3/api-docs')
  @KeyRead()
  document(@Res() reply: FastifyReply): void {
    const { model } = this.liveModel.current;
    const parts = (): DocumentPart[] => this.protocols.flatMap(({ document }) => document?.(model) ?? []);
    const text = this.documents.get(model) ?? stringifyJson(openApiDocument(parts(), VERSION));
    this.documents.set(model, text);
    void reply.type('application/json; charset=utf-8').send(Buffer.from(text));
  }

  /** The page holds nothing of the catalog. It fetches the document with the token that its user gives it. */
  @Get(['', 'swagger-ui/index.html'])
  @Open()
  @Header('content-type', 'text/html; charset=utf-8')
  @Header('content-security-policy', PAGE_POLICY)
  page(): string {
    return PAGE;
  }

  @Get('assets/:file')
  @Open()
  async asset(@Param('file') file: string, @Res() reply: FastifyReply): Promise<void> {
    if (file === 'page.js') return void reply.type('text/javascript; charset=utf-8').send(PAGE_SCRIPT);
    const type = SWAGGER_UI_FILES.get(file);
    if (!type) throw new Failure('notFound', 'the page has no such file');
    const content = await readFile(createRequire(import.meta.url).resolve(`swagger-ui-dist/${file}`));
    void reply.type(type).header('cache-control', 'max-age=3600').send(content);
  }
}
