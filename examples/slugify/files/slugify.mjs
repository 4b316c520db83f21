/**
 * Turns a title into a URL slug: lower-case letters and digits, joined by single hyphens.
 * Accents on Latin letters are dropped, and other scripts are kept.
 */
export function slugify(title) {
  return title
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+/giu, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
}
