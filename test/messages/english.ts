/** Words of the bot's English messages that no other language of ours has. */
export const ENGLISH_WORD =
  /(?<![\p{L}-])(?:the|this|about|archived|rescued|tagged|dead|skipped|edits?|edited|wrong|done|only|reason|users?|all|time)(?![\p{L}-])/iu;
