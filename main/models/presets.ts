import type { ProviderOffer } from '../../preload/contract/models.ts';

/** Services that speak the API of one of the provider types, at an address and with a key of their own. */
export const presets: (ProviderOffer & Required<Pick<ProviderOffer, 'preset'>>)[] = [
  {
    name: 'openrouter',
    label: 'OpenRouter',
    type: 'openai-compatible',
    baseUrl: 'https://openrouter.ai/api/v1',
    preset: {
      variable: 'OPENROUTER_API_KEY',
      hint: 'OpenRouter lists its models to anyone, so only your first message tests the key.',
    },
  },
  {
    name: 'azure',
    label: 'Azure OpenAI',
    type: 'openai',
    baseUrl: '',
    preset: {
      variable: 'AZURE_OPENAI_API_KEY',
      example: 'https://RESOURCE.openai.azure.com/openai/v1',
      hint: 'The address ends in /openai/v1. Azure lists models that you have not deployed too, so choose or type the name of your deployment.',
    },
  },
];
