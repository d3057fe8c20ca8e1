import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formsIn } from "../../src/connectors/search/scores.js";
import { passageIndexer, queryTerms } from "../../src/connectors/search/terms/terms.js";
import { useService } from "../support/service.js";
import { fruitBase } from "./policies.js";

const formsOf = (query, version = 2, languages = 1) => formsIn(queryTerms(query, version, languages));

describe("stored terms", () => {
  const text = "The IT team’s Cafés aren't returning ＡＢ-12 (退货单) in Größe XL";

  it("stay as version 1 stored them", () => {
    expect(passageIndexer(1)(text).terms).toBe("it team cafe return ab 12 退 货 单 退货 货单 gross xl");
  });

  it("stay as version 2 stores them", () => {
    expect(
      [text, "Die Haustür ist zu.", "L'eau des factures, v2.3", "доставки"].map((one) => passageIndexer(2)(one)),
    ).toEqual([
      { terms: "it team cafe return ab 12 ab12 退 货 单 退货 货单 gross xl", words: 13, languages: 1 },
      { terms: "haustur_de hau_dep stur_dep haus_dep tur_dep", words: 1, languages: 2 },
      { terms: "eau eau_fr des factur factur_fr v v_fr 2 3 v2 2_3 v2_3", words: 5, languages: 5 },
      { terms: "доставк_ru", words: 1, languages: 65537 },
    ]);
  });

  it("hold a generated id whole, and no pieces of it", () => {
    expect(passageIndexer(2)("3fa85f64 w1zord").terms).toBe("3fa85f64 w1zord");
  });

  it("are never empty and hold no sign that the index would split at, and a text's own words find it", () => {
    const word = fc.string({ unit: fc.constantFrom(..."aBsé'ßяЖم1٢²-._,/ İ\u0301货\0\t"), maxLength: 12 });
    const property = fc.property(word, (text) => {
      const { terms, languages } = passageIndexer(2)(text);
      expect(terms).toMatch(/^(?:[a-z0-9_\P{ASCII}]+(?: (?!$)|$))*$/u);
      const forms = formsOf(text, 2, languages);
      if (forms.length > 0 && terms) expect(forms.some((form) => terms.split(" ").includes(form))).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe.each([1, 2])("a query of version %d", (version) => {
  it.each(["What is it that they don't have?", "WHAT IS IT?", "这是什么？", "これは何ですか", '* "" ()'])(
    "finds nothing to look for in %s",
    (query) => expect(formsOf(query, version)).toEqual([]),
  );

  it("is cut into its words where it has no spaces", () => {
    expect(formsOf("请问公司的年假有多少天", version)).toEqual(["公司", "年假", "天"]);
    expect(formsOf("返品の期限はいつですか", version)).toEqual(["返品", "期限"]);
  });

  it("is bounded", () => {
    const query = Array.from({ length: 100_000 }, (_, index) => `w${index}`).join(" ");
    expect(queryTerms(query, version, 1)).toHaveLength(128);
  });
});

describe("in one base of many languages", () => {
  const service = useService();
  /** A query, the text that must win, and texts that are like it. */
  const contests = [
    ["A-1234", "Part A-1234 weighs nine kilos, with its packaging and papers.", "B-1234, B-1234", "C-1234"],
    ["A 1234", "Part A-1234 weighs nine kilos, with its packaging and papers."],
    ["v2.3.1", "Release v2.3.1 mends the printer.", "Release v2.1.3.", "v23.1"],
    ["2.3.1", "Release v2.3.1 mends the printer."],
    ["ktr6042", "KTR-6042 is a latch.", "KTR-1180"],
    ["QX-77", "QX77 is a hinge.", "QX78"],
    ["5550100", "Call 555-0100."],
    ["retry count", "Set max_retry_count here."],
    ["http response", "Then parseHTTPResponse reads the body."],
    ["parse_http_response", "Then parseHTTPResponse reads the body.", "Parse the text."],
    ["email", "Send an e-mail."],
    ["105", "Room 105 is on the ground floor of the east wing.", "10⁵"],
    ["Kündigung", "Die Kündigungsfrist beträgt drei Monate."],
    ["Kuendigungsfristen", "Die Kündigungsfrist beträgt drei Monate."],
    ["Haftpflicht", "Eine Kraftfahrzeughaftpflichtversicherung ist für jeden nötig."],
    ["Urlaubsantrag", "Den Antrag auf Urlaub stellen Sie bei uns."],
    ["Wie hoch ist die Miete?", "Miete: 900 Euro monatlich.", "Wie ist die Kantine zu erreichen?"],
    ["die casting", "Die casting needs a mould.", "Casting call."],
    ["door", "Van door"],
    ["cheval", "Les chevaux sont dans le pré."],
    ["entreprises", "L'entreprise est fermée le lundi."],
    ["¿Cuál es la devolucion?", "Las devoluciones se aceptan en la tienda.", "¿Cuál es el horario de la oficina?"],
    ["spedizioni", "La spedizione è gratuita per tutti."],
    ["pagamentos", "O pagamento não pode ser feito com cheque."],
    ["boek", "De boeken liggen op het bureau."],
    ["bil", "Bilarna står på gatan och väntar."],
    ["talo", "Talossa on sauna ja se on lämmin."],
    ["dostawa", "Koszt dostawy zależy od wagi."],
    ["доставка", "Стоимость доставки зависит от веса."],
    ["гарантія", "Термін гарантії становить два роки."],
    ["παραγγελια", "Οι παραγγελίες φεύγουν το πρωί."],
    ["اجازة", "مُدَّة الإجازة شهر"],
    ["الموظف", "راتب للموظفين"],
  ];

  it("finds codes, names and other forms of a word, ahead of what is only like them", async () => {
    const texts = [...new Set(contests.flatMap(([, ...some]) => some))];
    const { search } = await fruitBase(service, Object.fromEntries(texts.map((text, at) => [`${at}.txt`, text])));
    for (const [query, wanted] of contests) {
      const [first, second] = await search(query);
      expect.soft([first?.content, first?.score > (second?.score ?? 0)], query).toEqual([wanted, true]);
    }
  });

  it("reads a passage that shows no language in that of the passage before", async () => {
    const lists = "# Hinweis\n\nDas gilt für alle, die bei uns sind.\n\n# Formulare\n\nReiseantrag";
    const { found } = await fruitBase(service, { "lists.md": lists });
    expect([await found("Anträge"), await found("Was ist das für ein")]).toEqual([["lists.md"], []]);
  });
});
