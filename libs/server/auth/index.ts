export { Authenticator, FileAuthenticator, NO_AUTH } from './authenticator.js';
export { createToken, initAuthFolder, revokeTokens } from './edit-auth-file.js';
