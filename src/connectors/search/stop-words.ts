/** Left out of the index as well as the query, so a word that leaves this list is found only in newer documents. */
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
