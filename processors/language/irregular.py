"""English forms that no stemmer connects. A question or a to-do says "buy", and the talk that answers it "bought"."""

_IRREGULAR = """become became;begin began begun;break broke broken;bring brought;build built;buy bought;catch caught;
    child children;choose chose chosen;come came;draw drew drawn;drink drank drunk;drive drove driven;eat ate eaten;
    fall fell fallen;feed fed;feel felt;fight fought;find found;fly flew flown;foot feet;forget forgot forgotten;
    freeze froze frozen;get got gotten;give gave given;go went gone goes;grow grew grown;hear heard;hide hid hidden;
    hold held;keep kept;know knew known;lead led;leave left;lend lent;lose lost;make made;man men;mean meant;meet met;
    pay paid;ride rode ridden;run ran;say said;see saw seen;sell sold;send sent;shoot shot;sing sang sung;sit sat;
    sleep slept;speak spoke spoken;spend spent;stand stood;steal stole stolen;swim swam;take took taken;teach taught;
    tell told;think thought;throw threw thrown;tooth teeth;understand understood;wake woke;wear wore worn;win won;
    woman women;write wrote written"""
BASE_FORMS = {form: forms.split()[0] for forms in _IRREGULAR.split(";") for form in forms.split()}


def is_past(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed") or BASE_FORMS.get(word, word) != word
