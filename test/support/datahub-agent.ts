import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { installClient } from './datahub.js';
import { scratchFolder } from './server.js';

const TIMEOUT = { timeout: 110_000 };

/** DataHub's real agent server, `mcp-server-datahub`, with every tool switched on and its calls to outside hosts off. */
export async function startDatahubAgent(server: string) {
  const home = scratchFolder();
  const transport = new StdioClientTransport({
    command: join(dirname(await installClient('datahub-mcp')), 'mcp-server-datahub'),
    cwd: home,
    stderr: 'ignore',
    env: {
      HOME: home,
      DATAHUB_GMS_URL: server,
      DATAHUB_TELEMETRY_ENABLED: 'false',
      FASTMCP_CHECK_FOR_UPDATES: 'off',
      TOOLS_IS_MUTATION_ENABLED: 'true',
      TOOLS_IS_USER_ENABLED: 'true',
      DATA_QUALITY_TOOLS_ENABLED: 'true',
    },
  });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport, TIMEOUT);
  const called = new Set<string>();
  return {
    called,
    tools: async () => (await client.listTools({}, TIMEOUT)).tools.map(({ name }) => name),
    /** Gives the tool's result, and throws its error. */
    async call(name: string, args: object = {}) {
      called.add(name);
      const { isError, content } = await client.callTool({ name, arguments: { ...args } }, undefined, TIMEOUT);
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    },
    async stop() {
      await client.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
