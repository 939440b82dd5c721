import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const verbs = 'archive create delete export get list merge rename share update'.split(' ');
const nouns = 'invoice customer order ticket branch report album parcel recipe booking'.split(' ');

const tools = Array.from({ length: Number(process.argv[2]) }, (_, index) => {
  const [verb, noun, region] = [verbs[index % 10], nouns[Math.floor(index / 10) % 10], Math.floor(index / 100)];
  return {
    name: `${verb}_${noun}_${region}`,
    description: `Use this to ${verb} one ${noun} in region ${region}. It takes the record's id, and answers with the record as it is stored afterwards.`,
    inputSchema: {
      type: 'object',
      properties: { id: { type: 'string', description: `The ${noun}'s id` } },
      required: ['id'],
    },
  };
});

const server = new Server({ name: 'many-tools', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: 'text', text: `${params.name} handled ${String(params.arguments.id)}` }],
}));
await server.connect(new StdioServerTransport());
