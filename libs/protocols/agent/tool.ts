import { z } from 'zod';
import type { Model } from '#model/registry';
import type { Principal } from '#core/access';
import type { Catalog, Graph, History, Preview, Profiles, ProposalSink, Questions, Runs, Search } from '#core/catalog';
import type { Reply } from './reply.js';

export interface Ports {
  readonly catalog: Catalog;
  readonly search: Search;
  readonly questions: Questions;
  readonly profiles: Profiles;
  readonly graph: Graph;
  readonly history: History;
  readonly previews: Preview;
  readonly sink: ProposalSink;
  readonly runs: Runs;
}

export interface Context extends Ports {
  readonly principal: Principal;
  readonly model: Model;
}

export interface Tool<Input extends z.ZodType = z.ZodType> {
  readonly name: string;
  readonly title: string;
  /** What an assistant reads to choose it. */
  readonly description: string;
  readonly input: Input;
  /** Offered only with `--agent-writes`. */
  readonly writes?: true;
  run(input: z.output<Input>, context: Context): Promise<Reply>;
}

export function tool<Input extends z.ZodType>(definition: Tool<Input>): Tool<Input> {
  return definition;
}

/** A call that cannot be answered, with catalog data that helps to put it right. */
export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(reply.summary);
  }
}

export const asset = z.string().trim().min(1).max(2048).describe('A name such as `sales.orders`, or a URN.');
export const column = z.string().min(1).max(2048);
export const offset = z.int().min(0).default(0).describe('As the reply before says, to get the rest.');
