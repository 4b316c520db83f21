const maxAddressLength = 2000;

/** Slack's `<address|label>`, Markdown's `[label](address)`, or a bare address, which ends at a space or at punctuation that no address has. */
const written =
  /<(https?:\/\/[^\s<>|]+)(?:\|[^<>]*)?>|\[[^[\]]*\]\((https?:\/\/(?:[^\s()]|\([^\s()]*\))+)\)|https?:\/\/[^\s<>"`“”。，、；！？（）「」]+/gi;

/** The one spelling by which an address is compared and stored. Null unless it is a plain http or https address. */
export function webAddress(given: string): string | null {
  const url = URL.parse(given.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return null;
  url.hash = "";
  return url.href.length <= maxAddressLength ? url.href : null;
}

/** The addresses in a message or a request, in order and once each. */
export function addressesIn(text: string): string[] {
  const found = [...text.matchAll(written)].map(([bare, inSlack, inMarkdown]) =>
    webAddress((inSlack ?? inMarkdown ?? withoutPunctuation(bare)).replaceAll("&amp;", "&")),
  );
  return [...new Set(found.filter((address) => address !== null))];
}

/** Takes off the end of the sentence around a bare address, and keeps a bracket that the address itself opened. */
function withoutPunctuation(bare: string): string {
  const count = (character: string): number => bare.split(character).length;
  let unopened = count(")") - count("(");
  let end = bare.length;
  while (/[.,;:!?'*\]]/.test(bare.charAt(end - 1)) || (bare[end - 1] === ")" && unopened-- > 0)) end--;
  return bare.slice(0, end);
}
