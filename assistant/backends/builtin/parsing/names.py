"""The company's own names that a message may hold, as a lexicon."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from assistant.backends.builtin.parsing.lexicon import Lexicon, lexicon, words_of
from assistant.backends.builtin.parsing.text import PATTERNS, key_of, pattern
from officeportal.company.glossary import Term


class Candidate(NamedTuple):
    id: str
    name: str = ""
    department: str = ""


def _short_names(term: Term, text: str) -> list[str]:
    """研发 or R&D for 研发部, 黄山 for 黄山厅, Priya for Priya Nair, 小李 for 李四."""
    name = term.names[0]
    if term.kind != "person":
        short = pattern(PATTERNS["others"]["name_ending"]).sub("", name.rpartition("/")[2])
        return [short] * (term.kind in ("department", "room") and len(short) > 1) + words_of("gloss", short)
    if name.isascii():
        return name.split()
    titled = [title.replace("_", name[0]) for title in words_of("title")] if name[0] in text else []
    return titled + [name[1:]] * (len(name) == 3)


def names_in(text: str, terms: Sequence[Term]) -> Lexicon:
    squeezed, names = text.lower().replace(" ", "").replace("-", ""), Lexicon()
    found: list[dict[tuple[str, str], dict[str, Term]]] = [defaultdict(dict), defaultdict(dict)]
    for term in terms:
        for by_key, spellings in zip(found, (_short_names(term, text), term.names), strict=True):
            for name in spellings:
                if name and name.lower().replace(" ", "").replace("-", "") in squeezed:
                    by_key[key_of(name), term.kind][term.value] = term
    # Someone called Will Mark does not take those words from everyone else.
    short = {key: each for key, each in found[0].items() if key[1] != "person" or key[0] not in lexicon().words}
    for (key, kind), meant in (short | found[1]).items():
        people = [Candidate(each.value, each.names[0], each.department) for each in meant.values()]
        first = next(iter(meant.values()))
        # Of several departments or rooms with one name, the tool asks which.
        shared = {"department": first.names[-1], "room": first.names[0]}.get(kind) if people[1:] else None
        # 黄山 is short for neither of 黄山厅 and 黄山会议室.
        if kind == "room" and (key, kind) not in found[1] and len({each.name for each in people}) > 1:
            continue
        value = people if kind == "person" else shared or first.value
        names.senses_of(key)["type" if kind == "balanced" else kind] = value
    return names
