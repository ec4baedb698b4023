"""Words and phrases that tell what a sentence does, in English, German and Chinese.

Spaces part the entries and `_` stands for a space inside one. The longest entry wins, so listing
"never_mind" under one cue keeps "never" from counting under another.
"""

CUES = {
    "self": """i i'm i've i'd i'll me my mine myself we we're we've we'd we'll our ours us ive
        ich mich mir mein meine meinen meinem meiner meines wir uns unser unsere unseren unserem unserer
        我 我们 咱们 soy tengo estoy je j'ai я у_меня 私""",
    "own": "my mine our mein meine meinen meinem meiner unser unsere 我的",
    "you": """you your you're you've you'll you'd yours yourself u ya y'all do_you
        see_you must_have_been must_be sounds_like i_bet
        du dich dir dein deine deinen deinem deiner euch 你 您 你们""",
    "is": """is are was were am has have isn't aren't starts ends meets goes comes costs expires lives owes arrives
        ist sind war bin hat heißt lautet 是 叫 在 有 为""",
    "not": """no not don't dont doesn't didn't isn't aren't wasn't won't can't cannot haven't never without anymore
        nicht kein keine keinen nie niemals ohne 不 没 没有 别""",
    # Points back at something that was named earlier.
    "back": """it it's its it'll they they're they've their them he he's she she's his her that that's those these
        this es er sie das dort 它 他 她 他们 她们 那 这 那个 这个""",
    "object": """the a an my our this that these those it them me us all some any up out everything if whether
        den die das dem ein eine einen mir mich uns mal es alle meine meinen""",
    "safety": """allergic allergy allergies anaphylaxis anaphylactic epipen intolerant intolerance celiac coeliac
        diabetic diabetes insulin asthma asthmatic epilepsy epileptic seizures pregnant pacemaker wheelchair
        blood_type blood_thinner blood_thinners blood_pressure warfarin medication medications meds mg diagnosed
        milligrams chemo chemotherapy dialysis heart_condition migraines can't_eat cannot_eat emergency_contact deaf
        colorblind colourblind sober cancer adhd autistic bipolar
        allergisch allergie allergien unverträglich zöliakie diabetiker diabetikerin epilepsie schwanger blutgruppe
        herzschrittmacher rollstuhl medikament medikamente blutverdünner bluthochdruck vertrage notfallkontakt
        过敏 糖尿病 胰岛素 哮喘 癫痫 怀孕 血型 高血压 心脏病 轮椅 服用 吃药 毫克 不耐受 不能吃 确诊 紧急联系人
        alérgico alérgica alergia allergique allergico allergica аллергия アレルギー""",
    "identity": """my_name name_is name's pronouns i_live we_live i_work
        born birthday_is anniversary_is years_old
        i'm_from i_moved we_moved my_address vegan vegetarian kosher halal timezone time_zone
        ich_heiße ich_heisse mein_name ich_wohne wir_wohnen ich_lebe ich_arbeite geboren geburtstag
        jahre_alt vegetarier vegetarierin vegetarisch veganer veganerin
        我叫 名字 我住 住在 生日 出生 岁 吃素 素食 me_llamo vivo_en je_m'appelle j'habite меня_зовут живу""",
    "address": """call_me address_me refer_to_me your_name_is
        nenn_mich nenne_mich duz_mich duze_mich siez_mich 叫我 称呼我""",
    "tell": "did_you_know did_i_tell_you did_i_mention have_i_told_you have_i_mentioned wusstest_du",
    "kin": """wife husband partner daughter son kids children mother mom mum father dad sister brother grandma
        grandpa girlfriend boyfriend fiancé fiancée baby dog cat
        frau mann tochter sohn kinder mutter vater schwester bruder oma opa hund katze
        妻子 老婆 丈夫 老公 女儿 儿子 孩子 妈妈 爸爸 姐姐 妹妹 哥哥 弟弟 狗 猫""",
    "remember": """remember keep_in_mind bear_in_mind don't_forget dont_forget do_not_forget never_forget note_that
        please_note make_a_note take_note for_the_record for_future_reference
        merk_dir merke_dir denk_daran denk_dran vergiss_nicht nicht_vergessen
        记住 请记住 记一下 记下 别忘了 不要忘记 不要忘了 别忘记""",
    "always": "always never immer nie niemals stets 总是 永远 从不 从来不 绝不 绝对不要 一律 始终 千万别 千万不要",
    "henceforth": """from_now_on going_forward in_future by_default don't_ever do_not_ever under_no_circumstances
        ab_jetzt ab_sofort von_nun_an in_zukunft künftig grundsätzlich 从现在开始 从现在起 今后 以后都 以后请 以后不要
        以后别 每次都""",
    "whenever": "whenever every_time each_time when_i_say when_i_ask jedes_mal 每次 以后",
    "forbid": "don't dont do_not stop avoid no_more keine hör_auf 不要 别 不许",
    "manner": """answer answers reply replies respond responses emoji emojis bullet tone metric celsius units
        apologizing apologising antworte antworten antwort duze sieze 回答 回复 表情""",
    "prefer": """prefer prefers preferred favorite favourite favorites fave fav i_like i_love i_hate i_dislike i_enjoy
        i_don't_like i_do_not_like i'd_rather can't_stand fan_of i_only_want i_would_only_want i_don't_eat
        i_don't_drink i_usually i_really_like i_also_like we_like
        bevorzuge lieber am_liebsten mag liebe hasse 喜欢 不喜欢 讨厌 偏好 最爱 习惯 不吃 不喝""",
    "decide": """decided decision let's_go_with let's_use let's_take let's_stick we'll_use we'll_go_with i'll_go_with
        i'll_take we'll_take going_with go_with settled_on chose agreed_on agreed_to opted switching_to sticking_with
        entschieden beschlossen wir_nehmen ich_nehme nehmen_wir bleiben_bei 决定 就用 就选 选定 选择 改用 定了""",
    "correct": """actually correction i_meant i_mean make_that make_it scratch_that sorry oops no nope wait
        nein nee doch korrektur eigentlich ich_meinte quatsch moment
        不对 其实 错了 说错了 更正 改成 改到 应该是 不是""",
    "hedge": """i_think i_feel_like i_guess i_suppose i_assume i_would i_thought i_hope i_wonder i_have_a_feeling
        maybe perhaps possibly iiuc seems looks would ich_glaube ich_denke vielleicht 我觉得 也许 可能""",
    "request": """please pls plz can_you could_you would_you will_you can_we could_we i_want_you i_need_you
        i'd_like_you i_actually_want we_need_to we_want_to you_need_to help_me remind_me how_about let's lets
        bitte kannst_du könntest_du würdest_du können_sie können_wir lass_uns hilf_mir erinnere_mich
        请 帮我 帮忙 麻烦 能不能 你能 给我 提醒我 把""",
    "command": """add analyse analyze apply ask book build buy calculate call cancel change check clean clone close
        commit compare configure continue convert copy create debug delete deploy disable do download draft edit
        email enable explain fetch figure find finish fix generate get give go implement install investigate list
        look make merge migrate move open order plan prepare print proceed propose pull push put read rebase
        recommend refactor remove rename reply rerun research reserve restart retry revert review rewrite run save
        schedule search send set show start stop suggest summarise summarize switch tell test text touch translate try
        turn undo update upgrade use verify write
        ändere aktualisiere behebe bestell bestelle buch buche erkläre erklär erstell erstelle fass fasse finde füge
        führ führe gib installiere lies lösch lösche mach mache öffne plane prüf prüfe repariere reserviere richte
        schau schick schicke schreib schreibe sende starte such suche teste übersetze zeig zeige
        运行 执行 修复 修改 检查 查一下 查查 看看 看一下 写 创建 删除 安装 重启 部署
        翻译 总结 搜索 找 订 预订 继续 打开 跑""",
    "want": "i_need_a i_need_an i_need_help i'd_like_a i'd_like_an ich_brauche ich_hätte_gern 我需要",
    "broken": "failing fails broken crashes crashing error errors bug slow down kaputt fehler 报错",
    "noun": "book build call email list order plan print research review schedule test text",
    "question": """what what's whats why how where who which can could should is are do does did
        warum wieso wie wo wer wann welche welcher welches""",
    "particle": "吗 呢 什么 怎么 怎么样 为什么 哪里 哪个 多少 是不是 有没有",
    "pick": """first second third 1st 2nd 3rd option former latter last_one
        erste ersten zweite zweiten dritte dritten letzte 第一 第二 第三 最后一个""",
    "yesno": """yes yeah yep yup sure no nope nah correct ja nein nee genau gern gerne 是的 对 对的 可以 不是 不用 不
        sí oui non""",
    "offer": """want_me shall_i should_i like_me can_i shall_we should_we ready_to want_to anything_else
        soll_ich sollen_wir 要我 需要我 要不要""",
    "stuck": """blocked_on blocked_by stuck_on waiting_for waiting_on warte_auf warten_auf blockiert 卡在 还在等""",
    "day": """today tonight yesterday tomorrow this_morning this_afternoon this_evening last_night this_week last_week
        next_week this_weekend last_weekend next_weekend this_month last_month next_month this_year last_year
        next_year ago right_now the_other_day just_now
        heute gestern vorgestern morgen übermorgen vorhin diese_woche letzte_woche nächste_woche letzten_monat
        nächsten_monat letztes_jahr nächstes_jahr
        今天 昨天 明天 前天 后天 今晚 昨晚 明晚 今早 明早 刚才 这周 本周 上周 下周 这个月 上个月 下个月 今年 去年 明年
        hoy ayer mañana aujourd'hui demain oggi ieri domani сегодня вчера завтра 今日 昨日 明日""",
    "date": """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays
        saturdays sundays january february march april june july august september october november december noon
        montag dienstag mittwoch donnerstag freitag samstag sonntag montags dienstags mittwochs donnerstags freitags
        samstags sonntags januar februar märz mai juni juli oktober dezember
        周一 周二 周三 周四 周五 周六 周日 星期""",
    "habit": "every daily weekly monthly yearly jeden jede täglich wöchentlich monatlich 每天 每周 每月 每年",
    "count": """two three four five six seven eight nine ten eleven twelve twenty thirty hundred twice
        zwei drei vier fünf sechs sieben acht neun zehn elf zwölf 两 二 三 四 五 六 七 八 九 十""",
    "news": """recently lately just started went got took made bought joined won lost met found began saw had named
        called since planning gave wrote neulich kürzlich seit 最近 刚 开始""",
    # Entries whose only job is to outmatch a shorter one.
    "idiom": """never_mind as_always guten_morgen jeden_morgen am_morgen i_remember
        don't_remember i'll_never_forget will_never_forget no_problem
        wait_for sorry_for sorry_about let's_say
        no_idea no_worries no_way no_matter let_me_know can't_wait let's_keep keep_it_up keep_going go_for_it
        never_give_up take_care make_sure get_it get_well look_forward check_out noch_immer immer_noch 申请 邀请 请假
        别人 特别 不错 不过 现在 写字楼 跑步 订单""",
}
