"""What people call the parts of a claim, and what their ids look like."""

import re
from functools import lru_cache

# Only `ara export` writes these keys.
LEDGER_ID = "Ledger id"  # it also shows that the claim's text has been escaped
TYPED_STATUS = "Typed status"
IMPORTED = "Imported "  # stands before each key that came with an imported claim

# A role is the part of a claim that a key stands for. Each has the spellings that people use for it.
_ROLES = {
    "id": r"(claim |hypothesis )?(id|no|number|identifier)|#|(声明|主张|命题|claim)? ?(编号|序号|标识|id)",
    "statement": r"(claim )?statements?|claim text|声明|陈述|表述|(声明|主张|命题)内容",
    "claim": r"claims?|hypothes[ie]s|assertion|proposition|主张|论断|断言|命题|假设|假说",
    "text": r"description|summary|text|(open )?questions?|finding|conclusion|内容|描述|结论|(开放)?问题",
    "title": r"title|name|标题|名称",
    "status": r"(current |claim )?(status|state|verdict)|(当前|验证)?状态",
    "falsified_if": r"falsif\w+( \w+){0,2}|refut(ed|ation)( if| by| when| criteria)?|可?(证伪|反证|否证)\w{0,4}",
    "depends_on": r"dependenc(y|ies)|depends( on)?|deps|requires|依赖\w{0,2}|前置\w{0,2}",
    "out": r"out|out of scope|outside( scope)?|not in scope|scope out|boundar(y|ies)|limit(ation)?s?"
    r"|exclu(des|ded|sions)"
    r"|not (claimed|covered|shown|proven)|does not (show|claim|prove|cover|support|establish|apply to)|non claims?"
    r"|范围外|超出范围|不适用\w{0,2}|不包[括含]|边界|局限性?",
    "in": r"in|in scope|scope( in| notes?)?|conditions?|applies to|holds (for|when)|covers|shows|proves|"
    r"(适用)?(范围内?|条件)|适用",
    "evidence": r"proofs?|evidence( \w+)?|证据\w{0,2}",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _ROLES.items()))

# Letters and at least one digit, in parts that are joined by single marks: C01, H2b, T1-CUP-C01, C-101, C1.2.
ID = r"(?=[A-Za-z0-9._-]{0,79}\d)[A-Za-z][A-Za-z0-9]{0,39}(?:[._-][A-Za-z0-9]{1,40}){0,9}(?![A-Za-z0-9])"
_CLAIM_ID = re.compile(r"(.*[._-])?(C|CL|CLM|Claim|H)[._-]?\d+([._-]\d+)*[a-z]?|C[_-].*\d", re.I)
_ID_RANGE = re.compile(
    r"(?<![A-Za-z0-9-])(?P<stem>[A-Za-z][\w-]{0,40}?)(?P<first>\d{1,6})"
    r" ?(?:[-–—~]|\.\.|to) ?(?P=stem)(?P<last>\d{1,6})\b"
)

# The parts of a heading such as `1. ✅ **C01 / H1**: Tea cools`.
_NUMBER_AND_SYMBOLS = r"(?:\d{1,3}[.)] ?)?[^\w]{0,6}"
_MARKUP = r"[*_`~\[\]]{0,4}"
_FURTHER_IDS = rf"(?:\s?/\s?{ID}|\s?\({ID}\)){{0,4}}"
_BEFORE_TITLE = rf"\s*(?:[:：.|·—–-]+{_MARKUP}(?:\s|$)|[:：—–]|\s|$)"
_HEADING_IDS = rf"{_NUMBER_AND_SYMBOLS}{_MARKUP}({ID}{_FURTHER_IDS}){_MARKUP}{_BEFORE_TITLE}"
_WORD_CLAIM = rf"(?i)^(?P<before>{_NUMBER_AND_SYMBOLS})claim\s+(?:(?={_MARKUP}{ID})|(?=(?P<digit>\d)))"


def without_markup(text: str) -> str:
    """A key or an id without the emphasis, code marks or link around it."""
    text = text.strip().strip("*_`~ ")
    link = re.fullmatch(r"\[([^\]]*)\](\([^)]*\))?", text)
    return link[1].strip("*_`~ ") if link else text


@lru_cache(maxsize=4096)
def role_of(key: str) -> str | None:
    """The part of a claim that a key or a column's heading names. Of `状态 (Status)`, either half will do."""
    if key.startswith(IMPORTED):
        return None
    for half in re.split(r"[/()（）]", without_markup(key[:200]).casefold()):
        words = re.sub(r"[*`_:：.-]", " ", half).split()
        if match := _ROLE.fullmatch(" ".join(words)):
            return match.lastgroup
    return None


def is_id(text: str) -> bool:
    return bool(re.fullmatch(ID, text))


def is_claim_id(text: str) -> bool:
    """Whether an id says by itself that it is a claim's, as C01 does and the topic S1 does not."""
    return is_id(text) and bool(_CLAIM_ID.fullmatch(text))


def ids_in(text: str) -> list[str]:
    """The words that look like ids, each once, with ranges such as C01–C03 spelled out."""
    ids = re.findall(rf"(?<![A-Za-z0-9._-]){ID}", _ID_RANGE.sub(_spell_out, text))
    return list(dict.fromkeys(ids))


def split_heading(text: str) -> tuple[list[str], str]:
    """The ids at the start of `C01 / H1: Tea cools`, and the title after them."""
    text = re.sub(_WORD_CLAIM, _without_word_claim, text)
    text = re.sub(r"^(C\d+)-(?=[A-Z][a-z]+(?: |$))", r"\1 - ", text)  # in `C01-Tea`, the dash is no part of the id
    start = re.match(_HEADING_IDS, text)
    if not start:
        return [], text
    title = text[start.end() :].strip()
    if title.count("**") % 2:  # the bold began before the id
        title = title.removesuffix("**")
    return re.findall(ID, start[1]), title


def _spell_out(id_range: re.Match[str]) -> str:
    numbers = range(int(id_range["first"]), int(id_range["last"]) + 1)
    if not 1 < len(numbers) < 100:
        return id_range[0]
    width = len(id_range["first"])
    return " ".join(f"{id_range['stem']}{number:0{width}}" for number in numbers)


def _without_word_claim(match: re.Match[str]) -> str:
    """`Claim C3` is C3, and so is `Claim 3`."""
    return match["before"] + "C" if match["digit"] else match["before"]
