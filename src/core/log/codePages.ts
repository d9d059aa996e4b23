// Windows PowerShell reads a program's UTF-8 in the console's code page, and saves `•` as `ΓÇó`.

/** The characters of bytes 128 to 255 in code pages 437 and 850, the consoles of America and Western Europe. */
const UPPER_HALVES = [
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0",
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\xad±‗¾¶§÷¸°¨·¹³²■\xa0",
];

/** How they show the first byte of the accents, spaces and symbols that logs hold. */
export const MISREAD_SIGNS = ["Γ", "Ô", "┬", "├"];

const utf8 = new TextDecoder();

/** Each run of characters that spells valid UTF-8 in one of those code pages becomes what it spells. */
export function withoutMisreadUtf8(text: string): string {
  return text.replace(/[^\0-\x7f]{2,}/g, (run) => {
    if (!MISREAD_SIGNS.includes(run.charAt(0))) return run;
    for (const half of UPPER_HALVES) {
      const bytes = [...run].map((character) => 128 + half.indexOf(character));
      const meant = utf8.decode(Uint8Array.from(bytes));
      if (!bytes.includes(127) && !meant.includes("\ufffd")) return meant;
    }
    return run;
  });
}
