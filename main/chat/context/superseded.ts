/**
 * Takes a chat and the place of its new compaction, and removes the images from the one before. A turn starts from the
 * last compaction and an edit from the last one before a message, so with no message in between it is not read again.
 */
export const DROP_SUPERSEDED_IMAGES = `
  UPDATE events SET detail = json_set(detail, '$.memory.items', (
    SELECT json_group_array(json_remove(value, '$.message.images') ORDER BY key) FROM json_each(detail, '$.memory.items')
  ))
  WHERE seq = (
    SELECT seq FROM events WHERE chat = ? AND seq < ? AND type IN ('message', 'rewind', 'compaction')
    ORDER BY seq DESC LIMIT 1
  ) AND type = 'compaction' AND instr(detail, '"images":[{')`;
