export { loneBroker, withBroker } from './app.js';
