"""What people call the parts of a claim, and what their ids look like."""

import re
from functools import lru_cache

# Only `ara export` writes these keys. The first marks a claim whose text has been escaped.
LEDGER_ID, TYPED_STATUS, IMPORTED = "Ledger id", "Typed status", "Imported "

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


def bare(text: str) -> str:
    """A key or an id without the emphasis, code marks or link around it."""
    text = text.strip().strip("*_`~ ")
    link = re.fullmatch(r"\[([^\]]*)\](\([^)]*\))?", text)
    return link[1].strip("*_`~ ") if link else text


@lru_cache(maxsize=4096)
def role(key: str) -> str | None:
    """The part of a claim that a key or a column's heading names. Of `状态 (Status)`, either half will do."""
    if key.startswith(IMPORTED):
        return None
    for part in re.split(r"[/()（）]", bare(key[:200]).casefold()):
        if match := _ROLE.fullmatch(" ".join(re.sub(r"[*`_:：.-]", " ", part).split())):
            return match.lastgroup
    return None


def is_id(text: str) -> bool:
    return bool(re.fullmatch(ID, text))


def is_claim_id(text: str) -> bool:
    """Whether an id says by itself that it is a claim's, as C01 does and the topic S1 does not."""
    return is_id(text) and bool(_CLAIM_ID.fullmatch(text))


def ids_in(text: str) -> list[str]:
    """The words that look like ids, with ranges such as C01–C03 spelled out."""

    def spell(match: re.Match[str]) -> str:
        numbers = range(int(match[2]), int(match[3]) + 1)
        return " ".join(f"{match[1]}{n:0{len(match[2])}}" for n in numbers) if 1 < len(numbers) < 100 else match[0]

    ranges = r"(?<![A-Za-z0-9-])([A-Za-z][\w-]{0,40}?)(\d{1,6}) ?(?:[-–—~]|\.\.|to) ?\1(\d{1,6})\b"
    return list(dict.fromkeys(re.findall(rf"(?<![A-Za-z0-9._-]){ID}", re.sub(ranges, spell, text))))


def split_heading(text: str) -> tuple[list[str], str]:
    """The ids at the start of `C01 / H1: Tea cools`, and the title after them."""
    marks = r"[*_`~\[\]]{0,4}"
    lead = r"(?:\d{1,3}[.)] ?)?[^\w]{0,6}"
    text = re.sub(rf"^({lead})claim\s+(?:(?={marks}{ID})|(?=(\d)))", _drop_word, text, flags=re.I)
    text = re.sub(r"^(C\d+)-(?=[A-Z][a-z]+(?: |$))", r"\1 - ", text)  # a dash, and not part of the id
    more = rf"(?:\s?/\s?{ID}|\s?\({ID}\)){{0,4}}"
    if not (
        match := re.match(rf"{lead}{marks}({ID}{more}){marks}\s*(?:[:：.|·—–-]+{marks}(?:\s|$)|[:：—–]|\s|$)", text)
    ):
        return [], text
    title = text[match.end() :].strip()
    return re.findall(ID, match[1]), title.removesuffix("**") if title.count("**") % 2 else title


def _drop_word(match: re.Match[str]) -> str:
    """`Claim C3` is C3, and so is `Claim 3`."""
    return match[1] + "C" * bool(match[2])
