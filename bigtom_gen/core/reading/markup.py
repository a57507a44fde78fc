"""A reply as plain text: without its thinking, and with every way of marking an answer turned into "Answer:"."""

import html
import re
import unicodedata

from bigtom_gen.core.thinking import without_thinking

# Stands after a box or a field, whose answer cannot go on in the text that follows.
END = "\f"
# Of a longer reply, the start and the end are read.
_MAX_READ = 10_000
_IN_OTHER_LANGUAGES = (
    "respuesta|resposta|réponse|antwort|antwoord|risposta|odpowiedź|odpověď|svar|vastaus|cevap|yanıt|jawaban|đáp án"  # noqa: RUF001
    "|ответ|відповідь|απάντηση|उत्तर|الإجابة|الجواب|תשובה|คำตอบ"
)
_END_OF_TURN = re.compile(r"</s>|<\|(?:im_end|eot_id|eot|endoftext|user|return)\|>|<end_of_turn>|<turn\|>|\[INST\]")
_INLINE = "a|b|i|u|em|strong|span|code|mark|font|big|small|sup|sub|tt|kbd"
_KEY = (
    r"(?:(?:(?:final|correct|best|my|chosen|predicted)[_ ]?)?answers?(?:_?letters?|_?choices?)?"
    r"|letter|final|result|chosen|selected\w*|prediction)"
)
_STEPS = [
    (r"~~.*?~~|<(s|del|strike)>.*?</\1>", ""),
    # <b> is a tag only where it is closed or a word follows, and otherwise the letter in brackets.
    (rf"<({_INLINE})(?: [^<>]*)?>(?=\w|.{{0,2000}}?</\1>)|</(?:{_INLINE})>", ""),
    (r"\\(?:text\w*|math\w+|bf|emph|underline|operatorname)\s*\{([^{}]*)\}", r"\1"),
    (r"(?<=[A-Z])\}\$?(?:, | and |, and )\$?\\boxed\{(?=[A-Z]\})|</answer>\s*<answer>", ", "),
    (r"\\(?:boxed|fbox)\s*\{([^{}]*)\}|<\|begin_of_box\|>(.*?)<\|end_of_box\|>", f"\nAnswer: \\1\\2\n{END}"),
    (r"[<\[](?:final[_ ]?)?answer[>\]]", "\nAnswer: "),
    (rf"""["']{_KEY}["'] ?: ?("[^"\n]*"|'[^'\n]*'|\[[^\]]*\])""", f"\nAnswer: \\1\n{END}"),
    (rf"\b(?:{_IN_OTHER_LANGUAGES})(?: \w+)?(?: ?:| (?:es|est|ist|è|é)(?: la)?\b)", "\nAnswer: "),
    (r"(?:答案|答え|回答|正解|정답|답)(?:是|为|為|は|은)? ?:?", "\nAnswer: "),
    (r"(?-i:^(Q:[^\n]*\n+)A:)", r"\1Answer:"),
    (r"\bthe first (?:option|choice)\b", "option A"),
    (r"\bthe second (?:option|choice)\b", "option B"),
    (r"</?[a-z]\w+(?: [^<>\n]*)?/?>|</?p>|\[/\w+\]|<\|\w+\|>|[{}]|```\w*|^[-*] \[ \].*?$|^[-*] \[x\]", "\n"),
    (r"\\[()\[\],;! ]|[*`$#\"“”&](?<! &)|(?<!\w)'|'(?!\w)", ""),
]
_SIGNS = str.maketrans({"’": "'", "\r": "", "\f": "", "【": "[", "】": "]", "、": ",", "。": "."})


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(text)).translate(_SIGNS)
    for pattern, replacement in _STEPS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE | re.DOTALL | re.MULTILINE)
    text = re.sub(r"[^\S\n\f]+", " ", text.replace("_", " "))
    return re.sub(r"(?:Answer:\s*)+(?=Answer:)", "", re.sub(r" ?\n ?", "\n", text)).strip(" \n")


def said(reply: str) -> str:
    text = without_thinking(reply)
    text = next((turn for turn in _END_OF_TURN.split(text) if turn.strip()), "")
    return plain(text if len(text) <= 2 * _MAX_READ else f"{text[:_MAX_READ]}\n{text[-_MAX_READ:]}")
