// The baseline for single writes: a bare Nest route that only parses the body. Plain JavaScript, so that no loader is measured.
import 'reflect-metadata';
import { Body, Controller, HttpCode, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';

class Echo {
  ingest(body) {
    return { value: body.proposal ? 'success' : 'no proposal' };
  }
}
class EchoModule {}

const ingest = Object.getOwnPropertyDescriptor(Echo.prototype, 'ingest');
Body()(Echo.prototype, 'ingest', 0);
for (const decorate of [Post('aspects'), HttpCode(200)]) decorate(Echo.prototype, 'ingest', ingest);
Controller()(Echo);
Module({ controllers: [Echo] })(EchoModule);

const app = await NestFactory.create(EchoModule, new FastifyAdapter(), { logger: false });
await app.listen(0, '127.0.0.1');
console.log(`listening on ${await app.getUrl()}`);
