import { Controller } from '@nestjs/common';
import type { Reply, Verdict } from '#core/api';
import { ReplicaStatus } from '#core/catalog';
import { Serves, type Call } from './route.js';

const STATUS = 'GET /api/v1/replica';
const VERIFY = 'POST /api/v1/verify/replica';

@Controller()
export class ReplicaController {
  constructor(private readonly replica: ReplicaStatus) {}

  @Serves(STATUS)
  status({ principal }: Call<typeof STATUS>): Reply<typeof STATUS> {
    return this.replica.status(principal);
  }

  @Serves(VERIFY)
  verify({ principal, input }: Call<typeof VERIFY>): Promise<Verdict> {
    return this.replica.verify(principal, input.repair);
  }
}
