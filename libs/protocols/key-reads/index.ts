export * from './key-reads.module.js';
export * from '../../../apps/broker/src/remote/remote-past.js';
