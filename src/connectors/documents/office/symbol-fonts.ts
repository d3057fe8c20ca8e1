const pairs = (from: string, to: string) => new Map([...from].map((character, at) => [character, [...to][at] ?? ""]));

const symbol = pairs(
  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³¹±´¸°¥»·®¬«Öå¶-¢²×º",
  "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥≠±×÷°∞≈•→←↔√∑∂−′″⋅≡",
);
const fonts = new Map([
  ["Symbol", symbol],
  ["Wingdings", pairs("¨opqrxýþûü§lnØvàèJL", "☐☐☐☐☐☒☒☑✗✓▪●■➢❖→➔☺☹")],
  ["Wingdings 2", pairs("£*OPQRST", "☐☐✗✓☒☑☒☒")],
  ["ZapfDingbats", pairs("345678lmnopqr", "✓✔✕✖✗✘●❍■☐☐☐☐")],
]);

/** What text in a font of symbols shows. Such fonts put their signs at the codes of letters, or 0xF000 above them. */
export function inFont(text: string, font: string | undefined): string {
  const signs = fonts.get(font ?? "");
  if (!signs) return text;
  return text.replace(/[!-ÿ\uf020-\uf0ff]/g, (character) => {
    const code = String.fromCharCode(character.charCodeAt(0) & 0xff);
    return signs.get(code) ?? (signs === symbol && code <= "~" ? code : character);
  });
}
