/** In characters. A message stays in every later request, so one large attachment could end a chat. */
export const MAX_ATTACHED_LENGTH = 200_000;
export const MAX_FILE_MB = 32;
export const MAX_ATTACHMENTS = 20;
/** Of one message as it is sent, where images are base64. */
export const MAX_MESSAGE_MB = 16;

export const MAX_QUERY_LENGTH = 500;
