import { Body, Controller, Delete, Get, Header, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import { Logger } from '#base/logger';
import type { Principal } from '#core/access';
import {
  Catalog,
  Graph,
  History,
  LiveModel,
  Preview,
  Profiles,
  ProposalSink,
  Questions,
  Runs,
  Search,
} from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { Settings } from '#server/settings';
import type { Ports } from './tool.js';

/** Keeps no session, so any broker can answer any request, and each is made with its own credential. */
@Controller('mcp')
export class AgentController {
  private readonly ports: Ports;

  constructor(
    private readonly liveModel: LiveModel,
    private readonly settings: Settings,
    private readonly logger: Logger,
    catalog: Catalog,
    search: Search,
    questions: Questions,
    profiles: Profiles,
    graph: Graph,
    history: History,
    previews: Preview,
    sink: ProposalSink,
    runs: Runs,
  ) {
    this.ports = { catalog, search, questions, profiles, graph, history, previews, sink, runs };
  }

  @Post()
  @IndexRead('native')
  async answer(
    @Body() message: unknown,
    @Caller() principal: Principal,
    @Req() { headers }: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    // The SDK takes time and memory to load, which a server that no agent calls is spared.
    const { answer } = await import('./agent-server.js');
    const response = await answer(message, headers['mcp-protocol-version']?.toString(), {
      context: { ...this.ports, principal, model: this.liveModel.current.model },
      writes: this.settings.agentWrites,
      isBehind: () => reply.hasHeader('cadastre-behind'),
      logger: this.logger,
    });
    await reply.send(response);
  }

  @Get()
  @Header('allow', 'POST')
  stream(): never {
    throw new Failure('methodNotAllowed', 'the agent server sends nothing unasked: POST messages to /mcp');
  }

  @Delete()
  @Header('allow', 'POST')
  endSession(): never {
    throw new Failure('methodNotAllowed', 'the agent server keeps no session to end');
  }
}
