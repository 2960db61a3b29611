/** Apart from the profiles, so that `--help` loads none of them. */
export const PROFILE_NAMES = [
  'en',
  'de',
  'fr',
  'es',
  'ar',
  'it',
  'ja',
  'nl',
  'pl',
  'pt',
  'ru',
  'sv',
  'uk',
  'zh',
  'plain',
] as const;

export type ProfileName = (typeof PROFILE_NAMES)[number];
