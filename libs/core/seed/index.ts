export { seedProposals } from './seed.js';
