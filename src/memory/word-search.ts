import MiniSearch from "minisearch";
import * as lists from "stopword";

const { eng, deu, fra, spa, por, ita, nld, rus, ukr, pol, tur, ara, heb, hin, tha, zho, jpn, kor } = lists;
const moreEnglish = "not no so its when why will shall may does just please use need don't it's".split(" ");
const stopWords = new Set(
  [
    eng,
    moreEnglish,
    deu,
    fra,
    spa,
    por,
    ita,
    nld,
    rus,
    ukr,
    pol,
    tur,
    ara,
    heb,
    hin,
    tha,
    zho,
    jpn,
    kor,
  ].flat(),
);

const segmenter = new Intl.Segmenter("und", { granularity: "word" });

// Dictionaries split a compound differently in each sentence, and Korean joins particles to its nouns.
const dense = /[\p{sc=Han}\p{sc=Hangul}]+/gu;
const grammar = /^(\p{sc=Hiragana}+|\p{L}|\d{1,2})$/u;

/** Cutting words short stands in for a stemmer, in every language that inflects at the end. */
const stemLength = 5;
const maxQueryLength = 2000;

export function termsOf(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase();
  const pairs = (plain.match(dense) ?? []).flatMap((run) => {
    const letters = Array.from(run);
    return letters.slice(1).map((letter, i) => `${letters[i]}${letter}`);
  });
  const words = [...segmenter.segment(plain.replaceAll(dense, " "))]
    .filter(({ isWordLike, segment }) => isWordLike && !grammar.test(segment))
    .map(({ segment }) => segment);
  return [...words, ...pairs]
    .filter((word) => !stopWords.has(word))
    .map((word) => word.replace(/(?<=[a-z]{3})['’]?s$/, "").slice(0, stemLength));
}

/** Ids of the texts that share words with the query, best first. */
export function searchWords(texts: { id: string; terms: string[] }[], query: string): string[] {
  const wanted = new Set(termsOf(query.slice(0, maxQueryLength)));
  const index = new MiniSearch({ fields: ["text"], tokenize: (text) => text.split(" ") });
  // The index serves this one query, so other words need no place in it.
  index.addAll(
    texts.map(({ id, terms }) => ({ id, text: terms.filter((term) => wanted.has(term)).join(" ") })),
  );
  // One shared word is chance, unless the query is little more than that word.
  const needed = wanted.size > 3 ? 2 : 1;
  return index
    .search([...wanted].join(" "))
    .filter(({ queryTerms }) => queryTerms.length >= needed)
    .map(({ id }) => String(id));
}
