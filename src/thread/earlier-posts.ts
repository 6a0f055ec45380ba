import type { Line } from "./line.js";
import type { Posts } from "./posts.js";

/** A quote is a repeat when this share of it was said before; a fuller dump shares some lines with a first try. */
const REPEATED_SHARE = 0.8;

/** A quote of up to this many lines may be of parts of lines. */
const SHORT_QUOTE = 5;
/** Bounds on searching within posts, for one line and for the whole thread. Past them only whole lines are known. */
const SEARCHED_CHARACTERS = { line: 100_000, thread: 5_000_000 };
/** What a search of the shortest post costs, in characters. */
const SEARCH_COST = 200;

/** Tells quotes of what the thread already holds from new text that is only set as a quote. Ask in turn. */
export class EarlierPosts {
  readonly #posts: Posts;
  readonly #keys = new Set<string>();
  /** By turn, as far as `#keys` goes: all keys of the post in a row. */
  readonly #keysInRow: string[] = [];
  #searchLeft = SEARCHED_CHARACTERS.thread;

  constructor(posts: Posts) {
    this.#posts = posts;
  }

  hold(quote: readonly Line[], turn: number): boolean {
    const isShort = quote.length <= SHORT_QUOTE;
    // Most quotes are short and to the letter, and finding them so spares the splitting of every earlier post.
    if (isShort && quote.every(({ text }) => this.#search(text, turn, (at) => this.#posts.bodyOf(at)))) return true;
    while (this.#keysInRow.length < turn) {
      const keys = this.#posts.linesOf(this.#keysInRow.length).map(keyOf);
      for (const key of keys) this.#keys.add(key);
      this.#keysInRow.push(keys.join(""));
    }
    const isSaid = (key: string): boolean =>
      this.#keys.has(key) || (isShort && this.#search(key, turn, (at) => this.#keysInRow[at] as string));
    return quote.filter((line) => isSaid(keyOf(line))).length >= quote.length * REPEATED_SHARE;
  }

  /** From the post before `turn` backwards. */
  #search(words: string, turn: number, textOf: (turn: number) => string): boolean {
    const end = Math.max(0, this.#searchLeft - SEARCHED_CHARACTERS.line);
    for (let earlier = turn - 1; earlier >= 0 && this.#searchLeft > end; earlier--) {
      const text = textOf(earlier).slice(-SEARCHED_CHARACTERS.line);
      this.#searchLeft -= text.length + SEARCH_COST;
      if (text.includes(words)) return true;
    }
    return false;
  }
}

/** Quoting loses markup and reflows lines. */
function keyOf({ text }: Line): string {
  return text.replace(/[\s`*_]+/g, "");
}
