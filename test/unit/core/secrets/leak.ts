/** Either end of a secret of fixtures/secrets: as text, in Base64, and as bytes in decimal and hexadecimal. */
export const LEAK =
  /Zq7x|Wv3k|swordfish|marlinspike|WnE3e|YXBwOlpx|\b90,? 113,? 55\b|5a,? (?:0x)?71\b|\b87,? 118,? 51\b|57,? (?:0x)?76\b/;
