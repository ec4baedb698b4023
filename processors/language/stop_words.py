"""Words that carry no fact by themselves, written as in `cues`. Every other word counts as content."""

GRAMMAR = """a about above across after again against all almost along already also although am an and another any
    anyone anything anywhere are aren't around as at away back be because been before being between both but by can
    can't cannot cant could couldn't did didn't didnt do does doesn't doesnt doing don't dont down during each either
    else enough even ever every everybody everyone everything few for from get gets getting go goes going gone gonna
    got gotta had has hasn't have haven't having here here's how however if in into is isn't just kinda let let's lets
    like lot lots many may might more most much must need no nor not nothing now of off on once one ones only onto or
    other others out over own quite rather really same should since so some somebody someone something sometimes soon
    still such than the then there there's thing things though through to together too toward under until up upon very
    wanna want was wasn't were what what's whats whatever when where whether which while who who's whole why will with
    within without won't would wouldn't yet always never actually basically pretty totally definitely maybe please pls
    ill w r rn
    aber alle alles als also an auch auf aus bei bin bis bist da dann das dass dem den denn der des die dies diese
    dieser doch durch ein eine einem einen einer es etwas für ganz gar gibt hab habe haben hast hat hatte hier im in ins
    ist jetzt kann kein keine mal man mehr mit muss nach nicht noch nun nur ob oder schon sehr sein sich sind so soll
    über um und vom von vor war waren was weil wenn wie wieder wird wirklich zu zum zur echt bitte
    al algo como con cuando de del el en esta está este ha hay he la las le lo los más muy para pero por que qué se si
    sin su sus te todo tu un una y ya
    à au aux avec c'est ce cette dans des du est et faut je les mais ne on ou où par pas plus pour qui sa ses son sont
    sur très une vous
    ao com da do dos é em foi já mais mas na não nas nos o os pra pro quando seu sua tá tem um uma vai
    а в во да для же и из к как на не но о по с так то у что
    的 了 是 在 有 和 也 都 就 很 吗 呢 吧 啊 呀 嘛 啦 个 一下 一个 不 没 没有 还 要 会 能 给 把 被 太 真 挺 得
    着 过 这 那
    这样 那么 什么 怎么 怎么样 现在 已经 可以 不过 但是 因为 所以 然后 请 帮我 は が を に の で と です ます"""

# Opens a sentence and adds nothing to it.
FILLER = """ah aha alright anyway anyways aw btw by_the_way fyi gosh ha haha hahaha hehe hey hi hiya hello hm hmm lol
    oh oh_and ok okay k kk np mhm hahahaha never_mind i_see good_job no_idea omg ooh phew plus so um uh ugh well
    whoa wow yay also and but now then honestly nah sounds_good
    yeah yea yep yup yes sure of_course right thanks thank_you thx ty ta cheers congrats great cool nice awesome perfect
    good good_morning good_evening good_night morning bye goodbye just_so_you_know got_it noted understood
    ach achso äh ähm hallo moin servus na naja übrigens danke vielen_dank danke_dir ja genau klar alles_klar gut super
    prima passt und guten_morgen guten_tag gute_nacht tschüss notiert verstanden
    你好 您好 嗨 嗯 哦 噢 哈 哈哈 对了 另外 还有 好 好的 谢谢 多谢 早上好 晚安 再见 收到 明白
    jaja jajaja hola gracias vale bueno buenos_días anotado entendido bonjour salut merci merci_beaucoup d'accord bon
    ciao grazie oi obrigado obrigada kkk хаха привет спасибо ну ありがとう こんにちは"""

PRONOUNS = """i i'm i've i'd i'll im ive me my mine myself we we're we've we'd we'll our ours us you your you're you've
    you'll you'd yours u ur it it's its it'll they they're their them he he's hes she she's shes his her him that
    that's thats those these this ve ll re don
    ich mich mir mein meine meinen meinem meiner wir uns unser unsere du dich dir dein deine er sie
    yo mi mis me mon ma mes il elle eu meu minha ele ela я мой моя он она 我 我们 你 他 她 它 私"""

# These say when, and a correction changes them, so they are no part of a topic.
TIMES = """monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun today
    tonight tomorrow tmrw yesterday next last week pm am january february march april may june july august september
    october november december jan feb mar apr jun jul aug sep sept oct nov dec
    montag dienstag mittwoch donnerstag freitag samstag sonntag heute morgen uhr januar februar märz mai juni juli
    oktober dezember lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio
    agosto septiembre octubre noviembre diciembre lundi mardi mercredi jeudi vendredi samedi dimanche janvier février
    mars avril juin juillet août septembre octobre novembre décembre feira janeiro fevereiro março maio junho julho
    setembro outubro novembro dezembro"""
