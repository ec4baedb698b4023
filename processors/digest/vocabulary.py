"""Words that carry no fact by themselves, written as in `cues`. Every other word counts as content."""

GRAMMAR = """a about above across after again against all almost along already also although am an and another any
    anyone anything anywhere are aren't around as at away back be because been before being between both but by can
    can't cannot could couldn't did didn't do does doesn't doing don't done down during each either else enough even
    ever every everybody everyone everything few for from get gets getting go goes going gone gonna got gotta had has
    hasn't have haven't having here here's how however if in into is isn't just kinda let like lot lots many may might
    more most much must no nor not nothing now of off on once one ones only onto or other others out over own quite
    rather really same should since so some somebody someone something sometimes soon still such than the then there
    there's though through throughout to together too toward towards under until up upon very wanna was wasn't were
    what what's whatever when where whether which while who who's whole why will with within without won't would
    wouldn't yet always never actually basically especially pretty super totally definitely truly maybe please
    aber alle alles als also an auch auf aus bei bin bis bist da dann dass dem den denn der des die dies diese dieser
    doch durch ein eine einem einen einer etwas für ganz gar gibt hab habe haben hast hat hatte hier im in ins ist jetzt
    kann kein keine mal man mehr mit muss nach nicht noch nun nur ob oder schon sehr sein sich sind so soll über um und
    vom von vor war waren was weil wenn wie wieder wird wirklich zu zum zur echt bitte
    的 了 是 在 有 和 也 都 就 很 吗 呢 吧 啊 呀 嘛 啦 个 一 一下 一个 不 没 没有
    还 要 会 能 给 把 被 太 真 挺 得 地 着 过 这样
    那么 什么 怎么 怎么样 现在 已经 可以 不过 但是 因为 所以 然后 请 帮我"""

# Opens a sentence and adds nothing to it.
FILLER = """ah aha alright anyway anyways aw aww awww btw by_the_way fyi gosh guess_what ha haha hahaha hahahaha hehe
    hey hi hello hm
    hmm lol man oh oh_man oh_and ok okay omg ooh phew plus so soo sooo um uh ugh well whoa woah wow yay yo also and but
    now then honestly like yeah yea yep yup yes sure for_sure of_course absolutely definitely totally exactly indeed
    agreed right true thanks thank_you thx thanks_a_lot cheers congrats congratulations great cool nice awesome perfect
    good_morning good_evening good_night morning bye goodbye you_know just_so_you_know speaking_of_which got_it noted
    ach achso äh ähm also hallo moin servus na naja übrigens danke vielen_dank danke_schön danke_dir ja genau klar
    alles_klar gut super prima und guten_morgen guten_tag guten_abend gute_nacht tschüss jetzt dann
    你好 您好 嗨 嗯 哦 噢 哈 哈哈 对了 顺便说一下 另外 还有 好 好的 谢谢 谢谢你 多谢 早上好 晚安 再见 收到 那 然后 现在
    jaja jajaja хаха hola gracias muchas_gracias vale buenos_días bonjour salut merci merci_beaucoup d'accord ciao
    grazie obrigado привет спасибо ありがとう こんにちは"""

# Fillers that cannot start a real phrase, so they go even with no comma after them.
SURE_FILLER = """ah alright anyway btw by_the_way fyi haha hey hi hello hmm lol oh oh_and ok okay omg sooo um wow yeah
    yep yup and but übrigens hallo 对了 嗯 哈哈"""

PRAISE = """amazing awesome beautiful best better blast brilliant cool crazy cute enjoy excellent excited exciting
    fantastic fine fun funny glad good gorgeous grateful great happy impressive incredible inspiring interesting love
    loved lovely lucky nice perfect proud pumped rewarding special stoked sweet thankful thrilled wild wonderful worth
    pleasure no_idea don't_worry
    appreciate appreciated agree sorry welcome luck sounds sound looks congrats thank bad horrible terrible damn wtf
    shit jesus understood can't_wait take_care never_mind no_problem no_worries no_way let_me_know keep_it_up
    keep_going go_for_it never_give_up see_you see_ya talk_soon long_time_no catch_up makes_sense as_always
    toll schön klasse spitze perfekt wunderbar klingt passt verstanden freut lustig bis_später bis_dann bis_morgen
    geht's wie_geht keine_ahnung keine_sorge keine_ursache
    不错 棒 厉害 明白 知道了 辛苦 没问题 没事 好吧 行 开心 有意思"""

VAGUE = """able ago big bit bring brings came chat check come comes coming day days difference easy experience
    experiences feel feeling feelings feels felt find forward give gives giving guess happen happened hard hear heard
    help helped helping helps hope hopefully huge idea important journey keep keeping keeps kind know knowing last
    lately let's life little long look looking made make makes making matter matters mean means meant moment moments
    need needs new next part people pic picture photo put real recently remind reminded reminder reminds said say see
    seeing seem seems seen share sharing show shows sort stay staying stuff support take takes taking talk talked
    talking tell thing things think thinking thought time times today took tough try trying use want wanted wants way
    ways week went wait work works world get_it asking bet imagine hoping
    mattered impact tired sleepy hungry bored busy brb
    ding dinge sache sachen zeit machen macht geht gehen sagen weiß
    heute müde 累 饿 无聊 东西 事情 觉得 知道 时候 今天"""
