import { Global, Module } from '@nestjs/common';
import { ProposalSink } from '#core/catalog';
import { ModelLog } from './model-log.js';
import { Writer } from './writer.js';

@Global()
@Module({
  providers: [ModelLog, Writer, { provide: ProposalSink, useExisting: Writer }],
  exports: [ModelLog, Writer, ProposalSink],
})
export class WriterModule {}
