import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, isJSONRPCRequest, isJSONRPCResultResponse } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '#base/errors';
import { note } from '../terminal/print.js';

/**
 * Passes messages between standard input and output and a server's `/mcp`, so the tools and their permissions are the server's.
 * A request that cannot be delivered is answered with the reason. The process ends once its input has, and all is answered.
 */
export async function bridge(url: URL, token: string | undefined): Promise<void> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const [assistant, server] = [
    new StdioServerTransport(),
    new StreamableHTTPClientTransport(url, { requestInit: { headers } }),
  ];

  assistant.onerror = (error) => note(`cadastre: the input is not a JSON-RPC message: ${messageOf(error)}`);
  assistant.onmessage = (message) =>
    void server.send(message).catch(async (error: Error) => {
      const why = `${url.href}: ${messageOf(error.cause ?? error)}`;
      note(`cadastre: ${why}`);
      if (isJSONRPCRequest(message))
        await assistant.send({
          jsonrpc: '2.0',
          id: message.id,
          error: { code: ErrorCode.InternalError, message: why },
        });
    });
  server.onmessage = (message) => {
    const version = isJSONRPCResultResponse(message) ? message.result.protocolVersion : undefined;
    if (typeof version === 'string') server.setProtocolVersion(version);
    void assistant.send(message);
  };
  await server.start();
  await assistant.start();
}
