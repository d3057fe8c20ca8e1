import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText } from "../../src/base/text/decode.js";
import { tries } from "../support/tries.js";

test.each(["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])(
  "a %s BOM wins over the declared charset",
  (charset) => {
    expect(decodeText(iconv.encode("Grüß 😀", charset, { addBOM: true }), "gbk")).toBe("Grüß 😀");
  },
);

test.each([
  ["gb2312", "gb18030", "北京𠀀"],
  ["ISO-8859-1", "windows-1252", "“5 €”"],
  ["windows-1251", "windows-1251", "Привет"],
  ["cp850", "cp850", "Grüß"],
  ["utf-16", "utf-16be", "plain words"],
  ["utf-8", "windows-1252", "Grüß dich"],
  ["us-ascii", "utf-8", "Grüß"],
  ["base64", "utf-8", "Grüß"],
])("the label %s reads %s", (label, charset, text) => {
  expect(decodeText(iconv.encode(text, charset), label)).toBe(text);
});

const samples = {
  "utf-16le": ["a: 1", "Grüß dich", "退款政策：购买后三十天内可以退货。"],
  "utf-16be": ['{"a": "北京"}'],
  gbk: ["北京", "你好", "退款政策", "name,city\n张三,上海", "购买后三十天内可以无理由退货。"],
  shift_jis: ["こんにちは", "東京", "返品は三十日以内です。", "name: テスト"],
  big5: ["台北", "你好", "退款政策", "購買後三十天內可以無理由退貨。"],
  "euc-kr": ["서울", "안녕하세요", "환불은 구매 후 30일 이내에 가능합니다."],
  "euc-jp": ["こんにちは", "返品は三十日以内です。"],
  "windows-1251": ["Привет", "name;city\nИван;Москва", "СЧЕТ НА ОПЛАТУ", "Гарантія діє два роки."],
  "koi8-r": ["Гарантия действует два года."],
  cp866: ["Гарантия действует два года."],
  "windows-1253": ["Η εγγύηση ισχύει για δύο χρόνια."],
  "windows-1255": ["האחריות תקפה לשנתיים"],
  "windows-1256": ["مدة الضمان سنتان من تاريخ الشراء"],
  "windows-874": ["การรับประกันมีอายุสองปี"],
  "windows-1250": [
    "Zażółć gęślą jaźń",
    "Záruční doba je dva roky a začíná běžet dnem převzetí zboží kupujícím.",
    "A jótállás időtartama két év, és a termék átvételét követő első napon kezdődik.",
  ],
  "iso-8859-2": ["Gwarancja obowiązuje dwa lata, jeśli towar był sprawny."],
  "windows-1254": ["Garanti süresi iki yıldır ve teslim günü başlar."],
  "windows-1257": ["Prekę grąžinti galima per trisdešimt dienų."],
  cp850: ["Die Größe der Tür ändert sich."],
  macintosh: ["Die Größe der Tür ändert sich.", "Le café est fermé à la rentrée."],
  "windows-1252": [
    "name,city\nSøren Kierkegaard,Århus\nHélène Lefèvre,Orléans\nJosé Núñez,Málaga\nJürgen Müller,Köln",
    "René,Genève\nBjørn,Tromsø\nMaría,Cádiz\nNiccolò,Forlì\nAndré,Liège",
    "café",
    "Größe",
    "it’s 5 €",
    "“quoted” – text…",
    "¿Qué año?",
    "INFORMAÇÃO",
    "l’été à Noël",
    "ÅÄÖ",
    "±5°C",
    "Þórður",
    "½¼",
  ],
};

test.each(Object.entries(samples).flatMap(([charset, texts]) => texts.map((text) => [charset, text])))(
  "undeclared %s is detected in %j",
  (charset, text) => expect(decodeText(iconv.encode(text, charset))).toBe(text),
);

test("a charset is detected after a long run of ASCII, and in text longer than the sample", () => {
  const text = `${"x".repeat(20_001)} ${"这是一个测试。".repeat(2000)}`;
  expect(decodeText(iconv.encode(text, "gbk"))).toBe(text);
});

test("UTF-8 that was cut short, or holds a NUL, stays UTF-8", () => {
  expect(decodeText(Buffer.from("这是一个测试").subarray(0, -1))).toBe("这是一个测\ufffd");
  expect(decodeText(new Uint8Array(Buffer.from("_a\0bc")).subarray(1))).toBe("a\0bc");
});

test("any bytes under any label give text", () => {
  const label = fc.oneof(fc.constantFrom(undefined, "utf-16", "iso-2022-jp", "x-user-defined", "utf-7"), fc.string());
  const givesText = (bytes, charset) => typeof decodeText(bytes, charset) === "string";
  fc.assert(fc.property(fc.uint8Array(), label, givesText), tries(500));
});
