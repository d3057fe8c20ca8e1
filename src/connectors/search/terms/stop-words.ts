/** Left out of the index as well as the query, in every language. A change to a list needs a new index version. */
export const englishStopWords = new Set(
  `a about after again all also am an and any are aren't as at be because been before being both but by can can't cannot
  could couldn't did didn't do does doesn't doing don't each for from had hadn't has hasn't have haven't having he her
  here hers herself him himself his how i i'd i'll i'm i've if in into is isn't it its itself just many may me might more
  most much must my myself no nor not of on once only or other our ours ourselves please shall she should shouldn't so
  some such than that the their theirs them themselves then there these they they're they've this those to too us very
  was wasn't we we'll we're we've were weren't what when where whether which while who whom whose why will with won't
  would wouldn't you you'd you'll you're you've your yours yourself`.split(/\s+/),
);

/** Left out of the query only. Japanese particles and endings are known by their script. */
export const unspacedStopWords = new Set(
  `的 了 是 在 和 与 及 或 吗 呢 吧 啊 呀 么 有 由 为 对 把 被 从 到 向 于 之 也 都 就 还 又 而 但 不 没 要 会 能 可 该 请 我 你 您
  他 她 它 这 那 哪 谁 几 个 些 得 地 着 过 很 什么 怎么 怎样 怎么样 如何 为什么 多少 多久 哪里 哪个 哪些 是否 可以 能否 请问 我们 你们
  他们 这个 那个 这些 那些 这样 那样 这是 那是 我的 你的 一个 一下 没有 不是 就是 还是 以及 或者 但是 因为 所以 如果 关于 应该 何 私
  これ それ あれ どれ この その あの どの ここ そこ どこ いつ だれ なに なん なぜ どう どんな どうして です ですか でした ます ました
  ません ますか する した して され でき できる ある あり あります いる います ない こと もの から まで より など について ください`.split(
    /\s+/,
  ),
);

/** Articles, pronouns, prepositions, conjunctions, auxiliaries and question words. They also tell the language. */
export const functionWords = {
  de: `aber alle als am an auch auf aus bei beim bin bis bist da damit dann darf das dass daß dein dem den denn der
    des dich die dies diese diesem diesen dieser dieses dir doch du durch ein eine einem einen einer eines er es
    euch für gibt habe haben hat hatte ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im in ins ist jede jedem jeden
    jeder jedes kann kein keine können man mein meine meinem meinen meiner mich mir mit muss müssen nach nicht
    nichts noch nur ob oder sehr sein seine seinem seinen seiner sich sie sind so soll sowie über um und uns unser
    unsere vom von vor wann war waren warum was weil welche welchem welchen welcher welches wenn wer werden wie
    wieviel wir wird wo wurde wurden zu zum zur`,
  fr: `a à ai au aux avec avez avoir avons c' ce cela ces cet cette chez combien comme comment d' dans de des doit
    dont du elle elles en est et étaient était êtes être il ils j' je jusqu' l' la le les leur leurs lorsqu'
    lui m' ma mais me même mes moi mon n' ne nos notre nous on ont ou où par pas peut peux pour pourquoi puis
    puisqu' qu' quand que quel quelle quelles quels qui quoi s' sa se sera ses si son sont suis sur t' ta te tes
    toi ton tous tout toute toutes très tu un une vos votre vous y`,
  es: `a al algo como cómo con cual cuál cuáles cuando cuándo cuánta cuántas cuánto cuántos de debe del desde donde
    dónde e el él ella ellas ellos en entre era es esa ese eso esta está están estas este esto estos fue ha han
    hasta hay la las le les lo los más me mi mis muy ni no nos nuestra nuestro o para pero por porque puede pueden
    puedo que qué quien quién se ser si sido sobre son su sus también te tengo tiene tienen todo todos tu tus un
    una unas uno unos usted y ya yo`,
  it: `a ad agli ai al all' alla alle allo anche c' che chi ci come con cosa cui d' da dagli dai dal dall' dalla
    dalle degli dei del dell' della delle dello deve di dove e è ed essere gli ha hanno ho i il in io l' la le lei
    lo loro lui ma mi mia mio ne negli nei nel nell' nella nelle noi non o ogni per perché più posso può qual
    quale quali quando quante quanti quanto quell' quella quello quest' questa queste questi questo se si sia sono
    su sua sue sui sul sull' sulla sulle suo suoi ti tra tu tutti tutto un un' una uno viene voi`,
  pt: `a à ao aos as às até com como da das de deve do dos e é ela elas ele eles em entre era essa esse esta está
    estão este eu foi foram há isso isto já lhe mais mas me meu meus minha muito na não nas nem no nos nós nossa
    nosso num numa o onde os ou para pela pelas pelo pelos pode podem por porque posso quais qual quando quantas
    quanto quantos que quem são se ser seu seus sobre sua suas também te tem têm tenho um uma você`,
  nl: `aan al als ben bij daar dan dat de deze die dit door dus een en er geen haar had heb hebben heeft hem het hier
    hij hoe hoeveel hun ik in is je kan kunnen kunt maar mag me met mij mijn moet moeten naar niet nog of om omdat
    ons onze ook op over te tot u uit uw van voor waar waarom wanneer waren was wat we wel welk welke werd wie wij
    worden wordt zal ze zich zij zijn zo zou`,
  sv: `alla att av blir de dem den denna deras det detta dig din du där då efter eller en ett från för ha hade han
    har hon hur här i inte jag kan man med men mig min mina mitt mot mycket många måste ni någon något när och
    också om oss på sig sin ska som så till under ut vad var vara varför vem vi vid vilka vilken vilket vår än är
    över`,
  da: `af alle at blev bliver da de dem den denne der deres det dette dig din du efter eller en er et for fra han har
    havde hun hvad hvem hvilke hvilken hvis hvor hvordan hvorfor hvornår i ikke jeg kan man mange med meget men
    mig min mit mod noget nogle når og også om op os på sig sin skal som så til ud under var ved vi vil vores være`,
  no: `alle at av ble blir da de deg dem den denne der deres det dette din du eller en er et etter for fra hadde han
    har hun hva hvem hvilke hvilken hvis hvor hvordan hvorfor i ikke jeg kan man mange med meg men min mitt mot
    mye må noe noen når og også om opp oss på seg sin skal som så til under ut var ved vi vil vår være å`,
  fi: `ei eivät että he hän hänen ja jo joka jos jotka kanssa koska kuin kuinka kuka kun me miksi mikä milloin minun
    minä missä miten mitä mukaan mutta myös ne niin nyt nämä ole olen oli olla on onko ovat se sekä sen sinä sitä
    tai te tämä tämän vai vain voi voin`,
  pl: `a aby albo ale będzie by być był była było były co czy dla dlaczego do gdy gdzie go i ich ile ja jak jaka jaki
    jakie jako jego jej jest jestem jeśli już kiedy kto która które który lub ma mam mi mnie mogę moja moje może
    można mój na nad nie o od oraz po pod przez przy są się ta tak także te tego tej ten też to tylko tym w we z
    za ze że`,
  cs: `a aby ale ani bude by byl byla bylo být co do i jak jaká jaké jaký jako je jeho její jejich jen jsem jsme jsou
    jste já k kde kdo kdy když ke kolik která které který má mám mohu může můj na nebo není o od po pod pokud pro
    proč při s se si tak také tato ten tento to u už v ve z za ze že`,
  ro: `a acest această aceste al ale am ar are au ca care când cât ce cel cine cu cum că dacă dar de despre din după
    e ea ei el este eu fi fost iar în între la le lor lui mai mea meu ne noi nu o pe pentru poate pot prin sau se
    să sunt şi și un unde unei unui va vor`,
  hu: `a aki akkor amely ami amikor az azt csak de egy el én és ez ezt fel ha hány hogy hogyan hol is kell ki között
    lehet lesz már meg még mely melyik mennyi mert mi miért mikor milyen minden mint mit nem nincs ő sem szerint
    után vagy van vannak volt`,
  tr: `ama ben benim bir biz bu çok da daha de değil en gibi göre hangi hem her için ile ise kaç kadar ki kim mi mı
    mu mü nasıl ne neden nedir nerede o olan olarak sen siz sonra şu var ve veya ya`,
  ru: `а бы был была были было быть в вам вас ваш во вот все всё вы где да для до его ее её если есть еще ещё же за и
    из или им их к как какая какие каков какова какой ко когда которая которые который кто ли меня мне мной могу
    может можно мой моя мы на над нам нас наш не него нет ни но о об он она они оно от по под почему при про с
    сколько со так также там то того только тот ты у уже чем что чтобы эта эти это этого этой этом этот я`,
  uk: `а або але б би був була були було бути в вам вас вже ви від вона вони воно він де для до же з за зі и й його
    коли ми мене мені може можна мій на над не ні по при про під скільки та так також те ти то у хто це цей чи
    чому ця ці що щоб я як яка який якщо які є і із їх її`,
  el: `αλλά αν από αυτά αυτή αυτό αυτός για γιατί δεν είναι ένα ένας έχει η ή ήταν θα και με μια μου να ο οι όπως
    όταν ότι ποια ποιο ποιος πόσο πότε που πού πώς σας σε στα στη στην στις στο στον στους τα τη την της τι τις το
    τον του τους των ως`,
  ar: `إذا اذا إلى الى التي الذي الذين أن إن ان أنا انا أو او أي اي أين اين بعد بين تلك ثم حتى ذلك على عن عند في فيه
    فيها قبل قد كان كانت كل كم كما كيف لا لكن لم لماذا لن له لها ما ماذا متى مع من نحن هذا هذه هل هم هو هي و وفي
    ومن يكون يمكن`,
};
