"""Telling a legend of statuses, which explains a file's words, from a table or list that may hide claims."""

import re

from ara_cli.exchange.claim_tables import is_rule
from ara_cli.exchange.markdown_blocks import Block, split_row
from ara_cli.exchange.vocabulary import ids_in, is_claim_id, role_of, without_markup
from ara_cli.exchange.written_claim import BULLET

_NAMES_A_LEGEND = re.compile(
    r"\blegend\b|\bstatuses\b|^\W*(claim )?status\W*$|图例|状态(说明|规则|定义|标记|含义|约定)"
    r"|\b(status|verdict) (rule|key|code|value|label|level|term|symbol|vocabular|definition|meaning|convention)",
    re.I,
)
_STATUS_WITH_MEANING = re.compile(
    r"\W*(un|not |partial(ly)?[ _-])?"
    r"(supported|verified|confirmed|tested|testing|refuted|rejected|falsified|weakened|revised|withdrawn|open|pending"
    r"|hypothesis|design|partial|inconclusive|[已未待]?验证|否定|(部分)?支持)"
    r"[\w -]{0,20}[*_`]*\s*[:：=—–|-]",
    re.I,
)


def legend_lines(heading: Block, blocks: list[Block]) -> set[int]:
    """The first lines of those blocks under a heading that make up a legend of statuses."""
    lines: set[int] = set()
    lead_in = ""
    for group in _with_whole_lists(blocks):
        if _is_legend(group, labels=(heading.text, lead_in)):
            lines.update(block.line for block in group)
        lead_in = group[0].lines[-1] if group[0].kind == "paragraph" else ""
    return lines


def _with_whole_lists(blocks: list[Block]) -> list[list[Block]]:
    """Each block by itself, but the items of one list together."""
    groups: list[list[Block]] = []
    for block in blocks:
        if groups and block.kind == "list_item" and not block.starts_list:
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _is_legend(group: list[Block], labels: tuple[str, str]) -> bool:
    """A legend names no claim. It is known by its label, by its first column, or by entries that explain a status."""
    lines = [line for block in group for line in block.lines]
    if any(is_claim_id(name) for line in lines for name in ids_in(line)):
        return False
    if group[0].kind == "table":
        roles = [role_of(cell) for cell in split_row(lines[0])]
        if {"id", "claim", "statement"}.intersection(roles):
            return False
        starts_with_symbols = re.fullmatch(r"(?i)symbol|mark|icon|符号|标记", without_markup(split_row(lines[0])[0]))
        if roles[0] == "status" or starts_with_symbols:
            return True
        entries = [line for line in lines[1:] if not is_rule(line)]
    else:
        entries = [BULLET.sub("", block.lines[0], count=1) for block in group]
    if any(_NAMES_A_LEGEND.search(label) for label in labels):
        return True
    return len(entries) > 1 and all(_STATUS_WITH_MEANING.match(entry) for entry in entries)
