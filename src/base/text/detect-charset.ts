import { bestLatin, bestScript, type OnDoubt } from "./detect-code-page.js";

const sampleBytes = 8192;

const punctuation = "，。、：；！？（）「」『』《》“”‘’・ー　";
const simplified =
  "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心她本前开但因只从想实日者意无力它与长把机十民第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应向头文体美相见被利什二等产或新己制身果加西月话合回特代内信表化老给世位次度门任常先海通教儿原东声提立及比员解水名真论处走义各入几口认条平系气题活更别打女变四总何电数安少报才结反受目太量再感建务做接必场件计管期市直资命山金指许统区保至队形社便空决治展科司五基书非则听白却界达光放强即像难且权思王完设式色路记南品住告类求据程北边张该交规万取望觉术领共确传师观清今切院让识候带导运步改收根造言联持组每济车亲极林服快办议往元英士证近失转令准布始怎存未远台单影具字爱流备连调深商算质团集百需价花华城级整离况请技际约示复息究线官断满支视消越器容照须增研写称企功包片查易早除找装广显标图念引历首医局专费号周较注语考落青选列红响推参希古众构房半节投案维划致陈律足态护兴责营星章音志底站例防供效续施留型料终答绝察母京段项故河米江双客纪采父密低友愿细值仍男钱网热助育属限速职创假错欢迎谢货退款订购户址姓州省测试票";
const traditional =
  "這個們來為國說時會對於著過發後裡種經麼學現當沒動還進樣開從實無與長機關點業將兩間問並應頭體見產話內給門兒東聲員論處義幾認條氣題別變總電數報結務場計資許統區隊決書則聽卻達強難權設記類據邊張該規萬覺術領確傳師觀讓識帶導運聯組濟車親極辦議證轉準遠臺單愛備連調質團價華級離況請際約復線斷滿視須寫稱裝廣顯標圖歷醫專費號較語選紅響參眾構節維劃陳態護興責營續終絕項雙紀願細錢網熱屬職創錯歡謝貨訂購戶測試灣繁港";
const kanji = "円気駅県発関実対図広売読楽様済価検払届歳働込阪私今何金曜";
const hangul =
  "이다는의에을를하가고지한로기서은사도리어자대시인수아정일나해있적으부것제스들상전그라주니보만과게구장면원요성소우여내국문동되마없비개경화했습신위유공계세연무거러생치중학조모관와오미할었간방합안선회용실행분저물발드트야말된까데업결작체명감통입각금당년음진두영산바단터히때같람현본식은않잘좋녕름품격울객송환불청확및님십번호든컴파러옵션권록누락된될됩또료류변추출력능항목택";

interface Candidate {
  charset: string;
  /** The language's most frequent characters. */
  frequent: string;
  /** The charset's block of everyday characters, as first and last lead byte and lowest trail byte. */
  everyday?: [number, number, number];
}

const kana = String.fromCharCode(...Array.from({ length: 0xb6 }, (_, index) => 0x3041 + index));
const japanese = kana + kanji + simplified + traditional;

/** In order of preference, where a text fits several equally. */
const candidates: Candidate[] = [
  { charset: "gb18030", frequent: simplified, everyday: [0xb0, 0xd7, 0xa1] },
  { charset: "shift_jis", frequent: japanese, everyday: [0x88, 0x98, 0x40] },
  { charset: "big5", frequent: simplified + traditional, everyday: [0xa4, 0xc6, 0x40] },
  { charset: "euc-kr", frequent: hangul, everyday: [0xb0, 0xc8, 0xa1] },
  { charset: "euc-jp", frequent: japanese, everyday: [0xb0, 0xcf, 0xa1] },
  { charset: "utf-16le", frequent: japanese + hangul },
  { charset: "utf-16be", frequent: japanese + hangul },
];

type Decode = (bytes: Buffer, charset: string) => string;

/** UTF-16 with no BOM shows in its zero bytes, which all fall on one side of their pairs. */
export function detectUtf16(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  const length = Math.min(bytes.length, 256);
  if (bytes.length % 2 !== 0) return undefined;
  let [even, odd] = [0, 0];
  for (let index = 0; index < length; index += 2) {
    if (bytes[index] === 0) even++;
    if (bytes[index + 1] === 0) odd++;
  }
  const most = Math.max(even, odd);
  if (most < Math.max(2, length / 16) || Math.min(even, odd) * 4 > most) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/**
 * Guesses the charset of bytes that are not valid UTF-8, by which reading gives the most ordinary words.
 * Statistical detectors need whole paragraphs; this also tells a name or a table cell.
 */
export function detectCharset(bytes: Buffer, decode: Decode, onDoubt?: OnDoubt): string {
  const sample = sampleOf(bytes);
  if (isDamagedUtf8(sample)) return "utf-8";
  const script = bestScript(sample, decode);
  let [best, bestScore] = script[1] > 0.6 ? script : ["", 0.45];
  for (const candidate of candidates) {
    const score = scoreOf(decode(sample, candidate.charset), candidate, decode);
    if (score > bestScore) [best, bestScore] = [candidate.charset, score];
  }
  return best || bestLatin(sample, decode, onDoubt);
}

/** Starts just before the first byte that is not ASCII, at an even offset. */
function sampleOf(bytes: Buffer): Buffer {
  const start = Math.max(0, bytes.toString("latin1").search(/[\x80-\xff]/) - 16) & ~1;
  return bytes.subarray(start, start + sampleBytes);
}

/** UTF-8 that was cut in the middle of a character, or has a stray byte among many good ones. */
function isDamagedUtf8(sample: Buffer): boolean {
  const text = sample.toString().replace(/\ufffd$/, "");
  const bad = text.match(/\ufffd/g)?.length ?? 0;
  const good = text.match(/[\u0080-\ufffc]/g)?.length ?? 0;
  return good >= 3 + bad * 8;
}

/** From 1, where every character is frequent in the language, down to below 0 for nonsense. */
function scoreOf(text: string, candidate: Candidate, decode: Decode): number {
  const frequent = new Set(candidate.frequent + punctuation);
  const everyday = everydayCharacters(candidate, decode);
  let [points, characters] = [0, 0];
  for (const { 0: run, index } of text.matchAll(/[\u0080-\uffff]+/g)) {
    // An accent or a curly quote in a Western word also reads as one ideograph.
    const inWord = run.length === 1 && /[A-Za-z]/.test(text.charAt(index - 1) + text.charAt(index + 1));
    for (const character of run) {
      characters++;
      if (character === "\ufffd") points -= 3;
      else if (frequent.has(character)) points += inWord ? 0.25 : 1;
      else if (run.length > 1 && everyday.has(character)) points += 0.5;
    }
  }
  // Any two letters are an ideograph in UTF-16, so a few frequent ones prove nothing there.
  return points / (candidate.charset.startsWith("utf-16") ? characters + 4 : characters || 1);
}

const everydayByCharset = new Map<string, Set<string>>();

function everydayCharacters({ charset, everyday }: Candidate, decode: Decode): Set<string> {
  let characters = everydayByCharset.get(charset);
  if (characters === undefined) {
    const [firstLead, lastLead, firstTrail] = everyday ?? [1, 0, 0];
    const pairs: number[] = [];
    for (let lead = firstLead; lead <= lastLead; lead++) {
      for (let trail = firstTrail; trail <= 0xfe; trail++) pairs.push(lead, trail, 0x20);
    }
    characters = new Set(decode(Buffer.from(pairs), charset));
    everydayByCharset.set(charset, characters);
  }
  return characters;
}
