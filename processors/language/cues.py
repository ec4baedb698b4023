"""Words and phrases for what must never be left to a learned score, and for the grammar of a sentence.

Spaces part the entries and `_` stands for a space inside one. The longest entry wins, so listing
"never_mind" under one cue keeps "never" from counting under another.
"""

from processors.language.medicine import CONDITIONS

CUES = {
    "self": """i i'm i've i'd i'll me my mine myself we we're we've we'd we'll our ours us ive im
        ich mich mir mein meine meinen meinem meiner meines wir uns unser unsere unseren unserem unserer
        我 我们 咱们 yo mi mis soy tengo estoy je j'ai mon ma mes eu meu minha я мой моя у_меня 私""",
    "you": """you your you're you've you'll you'd yours yourself u ur ya du dich dir dein deine 你 您 你们""",
    # Points back at something that was named earlier.
    "back": """it it's its it'll they they're they've their them he he's hes she she's shes his her him that that's
        thats those these this er sie ihn ihm dort él ella eso il elle ça ele ela isso он она это
        它 他 她 他们 她们 那个 这个""",
    "object": """the a an my our this that these those it them me us all some any up out everything if whether
        den die das dem ein eine einen mir mich uns mal es alle meine meinen el la un una le les une o um uma""",
    "not": "no not don't dont never nicht kein keine nie 不 没 没有 别",
    "safety": """allergic allergy allergies anaphylaxis anaphylactic epipen intolerant intolerance celiac coeliac
        diabetic diabetes insulin asthma asthmatic epilepsy epileptic seizures pregnant pacemaker
        blood_type blood_thinner blood_thinners warfarin medication medications meds mg mcg diagnosed
        milligrams chemo chemotherapy dialysis heart_condition migraines can't_eat cannot_eat emergency_contact
        throat_swells throat_swell throat_closes throat_closing reacts_badly react_badly ulcer adrenaline_pen
        adrenaline_pens epinephrine inhaler antibiotics dementia parkinsons parkinson's magengeschwür úlcera
        allergisch allergie allergien unverträglich zöliakie diabetiker diabetikerin epilepsie schwanger blutgruppe
        herzschrittmacher medikament medikamente blutverdünner bluthochdruck vertrage notfallkontakt
        过敏 過敏 糖尿病 胰岛素 哮喘 癫痫 怀孕 血型 高血压 心脏病 服用 毫克 不耐受 不能吃 确诊 紧急联系人
        intolérant intolérante intolerante
        alérgico alérgica alergia celíaca celíaco celiaca diabético diabética asma embarazada grávida
        allergique asthme diabétique enceinte cœliaque allergico allergica аллергия диабет астма アレルギー""",
    # These three let the scorer know a word of medicine that its training never had.
    "condition": CONDITIONS,
    "medic": """doctor doctor's doc dr gp nurse physio pt surgeon specialist consultant cardiologist neurologist
        paediatrician pediatrician pharmacist therapist clinic hospital urgent_care prescribed prescription x_ray mri
        arzt ärztin hausarzt hausärztin kinderarzt kinderärztin orthopäde orthopäden klinik krankenhaus verschrieben
        médico médica doctora fisio urgencias recetó médecin kiné docteur hôpital ordonnance врач врача
        医生 醫生 医院 醫院""",
    "ailment": """dose dosage pill pills tablet tablets capsules injection ointment splint brace crutches cpap
        hearing_aid wheelchair walker disease disorder syndrome chronic infection fracture fractured sprained torn
        dislocated herniated disc surgery cancer tumour tumor had_a_stroke gout eczema reflux apnoea apnea cholesterol
        blood_pressure blood_sugar hba1c thyroid kidney liver lungs throat swell swells swollen rash deaf
        arthritic anaemic anemic adhd depression ibuprofen aspirin paracetamol naproxen tylenol advil
        tablette tabletten dosis schiene entzündung entzündet bandscheibe blutdruck schilddrüse niere krebs
        pastilla pastillas férula tensión enfermedad comprimé comprimés attelle maladie remédio doença tala
        таблетки давление 症 炎 药 藥 病 血压 血壓 血糖 痛风 痛風 偏头痛""",
    # What follows is somebody else's words, or nobody's.
    "pretend": """translate pretend imagine roleplay role_play story poem limerick joke how_do_you_say how_do_u_say
        übersetze übersetz geschichte gedicht traduce cuento finge traduis histoire traduz história
        翻译 假装 扮演 故事""",
    "unsays": """kidding jk joking ignore_that ignore_me disregard_that scherz nur_spaß es_broma je_plaisante
        brincadeira шучу 开玩笑""",
    "remember": """remember keep_in_mind bear_in_mind don't_forget dont_forget do_not_forget never_forget note_that
        please_note make_a_note take_note for_the_record for_future_reference
        save_that_for hold_on_to_that hang_on_to_that write_that_down jot_that_down apúntalo anótalo notier_das
        merk_dir merke_dir denk_daran denk_dran vergiss_nicht nicht_vergessen
        记住 请记住 记一下 记下 别忘了 不要忘记 不要忘了 别忘记
        recuerda acuérdate retiens souviens_toi lembra lembre запомни 覚えて
        no_olvides n'oublie_pas não_esquece não_esqueça не_забудь 别忘掉""",
    "remind": """remind_me to_do_list my_list erinnere_mich erinner_mich 提醒我 待办 recuérdame rappelle_moi
        me_lembra напомни don't_let_me_forget dont_let_me_forget do_not_let_me_forget mustn't_forget must_not_forget
        que_no_se_me_olvide set_a_reminder set_me_a_reminder add_a_reminder nag_me""",
    "forget": """forget_what forget_everything forget_all forget_about forget_abt forget_the forget_my forget_our
        forget_i_said forget_i_told forget_i_mentioned forget_that_i_said forget_that_i_told forget_that_i_mentioned
        never_mind_what_i nevermind_what_i nvm_what_i ignore_what_i_said disregard_what_i scratch_what_i pretend_i_never
        remove_what_i_said remove_what_i_told delete_what_i_said delete_what_i_told erase_what_i wipe_what_i
        vergiss olvida olvídate oublie esquece esqueça забудь 忘掉 忘了吧 当我没说 别记了 忘れて""",
    "always": """always never immer nie niemals stets 总是 永远 绝不 绝对不要 一律 始终 千万别 千万不要
        nunca siempre jamais toujours sempre никогда всегда""",
    "henceforth": """from_now_on from_here_on going_forward in_future by_default don't_ever dont_ever do_not_ever
        whenever_i_ask until_i_say_otherwise standing_instruction standing_rule standing_request
        under_no_circumstances ab_jetzt ab_sofort von_nun_an in_zukunft künftig grundsätzlich
        从现在开始 从现在起 今后 以后都 以后请 以后不要 以后别 每次都 a_partir_de_ahora désormais dorénavant
        de_agora_em_diante""",
    "address": """call_me address_me refer_to_me your_name_is nenn_mich nenne_mich duz_mich siez_mich 叫我 称呼我
        llámame appelle_moi""",
    "prefers": "i_prefer we_prefer ich_bevorzuge prefiero je_préfère prefiro",
    "forbid": "don't dont do_not stop avoid no_more keine hör_auf 不要 别 不许",
    "manner": "use be answer reply speak antworte sprich benutze responde réponds",
    "request": """please pls plz can_you can_u could_you could_u would_you will_you can_we could_we i_want_you
        i_need_you i'd_like_you help_me
        bitte kannst_du könntest_du würdest_du können_sie können_wir hilf_mir 请 帮我 帮忙 麻烦 能不能 你能 给我
        puedes peux_tu pode""",
    "command": """add analyse analyze apply book build calculate cancel change check clean commit compare configure
        continue convert copy create debug delete deploy draft edit explain fetch find fix generate give implement
        install list look make merge migrate move open order plan prepare print push put read recommend refactor remove
        rename research reserve restart revert review rewrite rotate run save schedule search send set show start
        suggest summarise summarize tell test text translate try turn undo update upgrade write
        ändere bestell buch buche erklär erkläre erstell erstelle finde gib mach mache prüf prüfe rechne reserviere
        richte schau schick schicke schreib schreibe starte such suche übersetze zeig
        运行 修复 检查 查一下 看看 看一下 看下 写 创建 删除 安装 重启 翻译 总结 搜索
        hazme escribe busca dame envoie écris fais cherche escreve faz""",
    "question": """what what's whats why how where who which can could should is are do does did
        when's whens where's wheres who's whos how's hows when_is when_are when_was when_do when_does when_did
        have_i am_i was_there anything_i cuándo quién quel quelle
        warum wieso wie wo wer wann welche welcher welches qué cómo cuál cuánto dónde pourquoi comment combien""",
    "particle": "吗 呢 啥 什么 几点 怎么 怎么样 为什么 为啥 哪里 哪个 多少 是不是 有没有 什麼 幾點 怎麼 哪天 哪裡 多大",
    "yesno": """yes yeah yep yup ya sure no nope nah correct ja nein nee genau gern gerne 是的 对 对的 可以 不是 不用 不
        sí oui non sim não да нет""",
    "noted": """on_your_list on_the_list i'll_keep i'll_avoid i'll_treat i'll_remind i_will auf_der_liste
        noted made_a_note got_it understood in_mind will_do good_to_know i'll_remember saved recorded
        notiert gemerkt verstanden alles_klar 记住 记下 收到 明白 anotado apuntado apunto entendido noté compris
        записал 承知""",
    # With no tool at work, these say that the words were taken down.
    "filed": "added stored logged corrected got_both got_them mach_ich anotei apuntei ajouté adicionado",
    "okay": "ok okay sure alright right vale d'accord 好 好的 хорошо",
    "settled": """done crossed_off ticked_off off_the_list off_your_list off_my_list struck sorted paid ordered booked
        sent posted submitted finished cancelled canceled lifted dropped removed closed scrap no_longer anymore
        extended settled approved any_longer
        erledigt gestrichen abgehakt aufgehoben abgesagt bezahlt nicht_mehr hecho tachado cancelado
        pagado ya_no
        rayé annulé terminé feito riscado fatto готово отмена вычеркнул 完成 划掉 取消 搞定 不用了 済み""",
    "pending": """still yet forgot pending remain remains stays that_leaves try_again no_answer
        noch weiterhin offen todavía aún sigue falta pendiente ainda
        encore reste ещё еще 还没 还要 還沒""",
    "allows": """are_fine is_fine are_ok is_ok ok_again allowed you_can u_can you_may feel_free darfst erlaubt wieder_ok
        ya_puedes tu_peux pode_voltar можно 可以了 又可以""",
    "changed": """moved changed updated instead now actually correction pushed postponed rescheduled switched replaces
        altered swapped rebooked replacing in_place_of brought_forward put_back doubled halved
        umgebucht verlegt vorverlegt getauscht verdoppelt
        changé changée reporté reportée déplacé déplacée décalée au_lieu cambió aplazado aplazada en_vez en_lugar
        adiado adiada remarcado remarcada em_vez
        verschoben geändert jetzt doch statt aktualisiert ahora cambia cambiado actualizado maintenant décalé
        agora mudou atualizado теперь перенесли 改 改成 改到 换 更新 现在 変更""",
    "replans": "change_of_plan change_of_plans planänderung cambio_de_planes changement_de_programme mudança_de_planos",
    # A date after these is when something starts to hold, and not an appointment.
    "onward": "from since starting ab seit desde a_partir à_partir qu'à_partir dès depuis 从 自",
    "day": """today tonight yesterday tomorrow this_morning this_evening last_night this_week last_week next_week ago
        heute gestern morgen 今天 昨天 明天 hoy ayer mañana aujourd'hui hier demain hoje ontem amanhã сегодня
        вчера завтра""",
    # Entries whose only job is to outmatch a shorter one.
    "idiom": """never_mind call_me_back call_me_when as_always guten_morgen jeden_morgen am_morgen i_remember
        don't_remember dont_remember can't_remember cant_remember remember_when remember_that_time
        i'll_never_forget will_never_forget no_problem no_idea no_worries no_way never_give_up make_sure
        well_done nicely_done bien_hecho
        no_joke not_a_joke long_story true_story can_imagine not_kidding no_kidding not_joking kidding_me joking_aside
        kein_scherz no_es_broma sem_brincadeira не_шучу 不是开玩笑 没开玩笑
        noch_immer immer_noch 申请 邀请 请假 别人 特别 不错 不过 写字楼 每次都是
        忘れてた 忘れてい 忘れてる 忘れてしま""",
}
