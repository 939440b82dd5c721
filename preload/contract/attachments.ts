import { z } from 'zod';
import { attachment, type Attachment } from './content.ts';
import { MAX_FILE_MB } from './limits.ts';

const file = z.object({
  name: z.string(),
  /** Empty for what is in no file, such as a screenshot. */
  path: z.string(),
  bytes: z.instanceof(Uint8Array).refine(({ length }) => length <= MAX_FILE_MB * 2 ** 20, 'The file is too large'),
  /** The user has said yes to it as a secret file. */
  allowed: z.boolean(),
});
export type GivenFile = z.infer<typeof file>;

export const attachmentRequests = {
  'attachments.read': file,
  'attachments.unsent': z.object({ chatId: z.string() }),
  'attachments.keep': z.object({ chatId: z.string(), attachments: z.array(attachment) }),
};

export interface AttachmentResponses {
  'attachments.read': Attachment | 'secret';
  'attachments.unsent': Attachment[];
}
