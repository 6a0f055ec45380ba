import { cleanText } from "./clean.js";
import type { Posts } from "./posts.js";
import type { DraftLine } from "./split.js";

const REPLY_HEADER = /^(?:On|Am|Le|El) .{5,200}(?:wrote|schrieb.{0,80}|a écrit ?|escribió):$|^.{5,200}写道[:：]$/;
const MAIL_TAIL =
  /^(?:-+ ?Original Message|From: .*(?:notifications@github\.com|\*\*\*@\*\*\*)|Sent from my |Get Outlook for |Reply to this email directly|You are receiving this because)/;
const COMMAND = /^\/triage\b/i;

/** Our comment is edited in place, so a quote of it may match nothing that the thread still holds. */
const OUR_SIGN_OFF = /Automated triage/;

/** A quote is a repeat when this share of it was said before; a fuller dump shares some lines with a first try. */
const REPEATED_SHARE = 0.8;
const SHORTEST_UNMARKED_QUOTE = 20;

/** Bounds on the search for quotes of part of a line. */
const SEARCHED_CHARACTERS = 100_000;
const SEARCHED_POSTS = 200;
const SEARCHED_LINES = 5;

/** Cleaning leaves these as they were typed. */
const TWO_WORDS = /[a-z]{3,20} [a-z]{2,20}/;

/** Takes quotes, e-mail tails and commands out of comments. They must be asked for in turn. */
export class Repeats {
  readonly #posts: Posts;
  #said: Set<string> | undefined;
  /** By turn, as far as `#said` goes: all keys of the post in a row. */
  readonly #posted: string[] = [];
  #othersProse: Set<string> | undefined;
  #proseBefore = 0;
  #searchLeft = SEARCHED_CHARACTERS;

  constructor(posts: Posts) {
    this.#posts = posts;
  }

  newLines(turn: number): readonly DraftLine[] {
    const comment = this.#posts.linesOf(turn);
    if (turn === 0) return comment;
    const fresh: DraftLine[] = [];
    for (let position = 0; position < comment.length; position++) {
      const line = comment[position] as DraftLine;
      if (line.quoted) {
        const start = position;
        while (comment[position + 1]?.quoted) position++;
        const quote = comment.slice(start, position + 1);
        if (!this.#isRepeat(quote, turn)) for (const quoted of quote) fresh.push(quoted);
      } else if (line.fenced) fresh.push(line);
      else if (MAIL_TAIL.test(line.text)) break;
      else if (isReplyHeader(line)) {
        if (!comment[position + 1]?.quoted) break;
      } else if (!isCommand(line) && !this.#isUnmarkedQuote(line)) fresh.push(line);
    }
    return fresh;
  }

  /** Only sentences: two machines' dumps share many lines. */
  #isUnmarkedQuote({ text, turn }: DraftLine): boolean {
    if (text.length < SHORTEST_UNMARKED_QUOTE || !/\b(?:you|your|I|we)\b|\?$/i.test(text)) return false;
    if (!this.#othersProse && !this.#mayBeOthers(text, turn)) return false;
    this.#othersProse ??= new Set();
    for (; this.#proseBefore < turn; this.#proseBefore++) {
      if (this.#posts.roles[this.#proseBefore] === "reporter") continue;
      for (const line of this.#posts.linesOf(this.#proseBefore)) {
        if (line.kind === "prose") this.#othersProse.add(line.text);
      }
    }
    return this.#othersProse.has(text);
  }

  /** A search of the posts as typed, for as long as that is quicker than splitting them. */
  #mayBeOthers(text: string, turn: number): boolean {
    const words = TWO_WORDS.exec(text)?.[0] ?? "";
    for (let earlier = 1; earlier < turn; earlier++) {
      const body = this.#posts.roles[earlier] === "reporter" ? undefined : this.#posts.bodyOf(earlier);
      this.#searchLeft -= body?.length || 1;
      if (this.#searchLeft < 0 || (body !== undefined && cleanText(body).includes(words))) return true;
    }
    return false;
  }

  #isRepeat(quote: readonly DraftLine[], turn: number): boolean {
    if (quote.some(({ text }) => OUR_SIGN_OFF.test(text) || MAIL_TAIL.test(text))) return true;
    this.#said ??= new Set();
    const said = this.#said;
    while (this.#posted.length < turn) {
      const keys = this.#posts.linesOf(this.#posted.length).map(keyOf);
      for (const key of keys) said.add(key);
      this.#posted.push(keys.join("").slice(-SEARCHED_CHARACTERS));
    }
    const isSaid = (key: string): boolean => said.has(key) || (quote.length <= SEARCHED_LINES && this.#isRecent(key));
    return quote.filter((line) => isSaid(keyOf(line))).length >= quote.length * REPEATED_SHARE;
  }

  #isRecent(key: string): boolean {
    let left = SEARCHED_CHARACTERS;
    for (let turn = this.#posted.length - 1; turn >= 0 && left > 0; turn--) {
      const keys = this.#posted[turn] as string;
      if (keys.includes(key)) return true;
      left -= Math.max(keys.length, SEARCHED_CHARACTERS / SEARCHED_POSTS);
    }
    return false;
  }
}

function isReplyHeader({ text }: DraftLine): boolean {
  const last = text[text.length - 1];
  return (last === ":" || last === "：") && REPLY_HEADER.test(text);
}

function isCommand({ text }: DraftLine): boolean {
  return text[0] === "/" && COMMAND.test(text);
}

/** Quoting loses markup and reflows lines. */
function keyOf({ text }: DraftLine): string {
  return text.replace(/[\s`*_]+/g, "");
}
