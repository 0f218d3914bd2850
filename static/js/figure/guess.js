// A guess beside its outcome, in words. app/ui/guesses.py has the kinds.
import { gettext, number } from "../base/words.js";

export const heightsOf = (sketch) =>
  /^\d+(\*\d+)+$/.test(sketch) ? sketch.split("*").map(Number) : [];
export const percent = (whole) => gettext("{number}%", { number: whole });

// `shares` are the two as parts of a whole, where they are that.
export function compared({ guess, outcome }) {
  const { kind, is, names } = outcome;
  if (kind === "pick") return { guess: names[guess] ?? guess, outcome: names[is] };
  if (kind === "count")
    return { guess: number(Number(guess)), outcome: is === null ? gettext("never") : number(is) };
  // With no kind it is the number as it was shown, of a hundred.
  const both = [heightsOf(guess).at(-1) ?? Number(guess), is ?? parseInt(outcome, 10)];
  const words = both.map(/^\d+$/.test(outcome) ? number : percent);
  return { guess: words[0], outcome: words[1], shares: both.map((whole) => whole / 100) };
}
