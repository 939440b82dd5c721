import { Rejection, type Format } from './format.ts';

/** What Chat Completions and Responses have in common. */
export const openai: Pick<Format, 'key' | 'wrongKey' | 'error' | 'list'> = {
  key: (headers) => headers.authorization?.replace(/^Bearer /, ''),
  wrongKey: (key) => new Rejection(`Incorrect API key provided: ${key}.`, 401),
  error: (status, message) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: null },
  }),
  list: (models) => ({ object: 'list', data: models.map((id) => ({ id, object: 'model' })) }),
};
