"""Any query is refused as empty, or else finds a text that quotes it: in PostgreSQL, then here."""

import asyncio
from contextlib import contextmanager

import asyncpg
from hypothesis import strategies as st

from monotrunk.search.query import SearchQuery
from monotrunk.transcripts import words
from monotrunk.web.refusals import BadRequest

# A known miss: the one mark that folds to a letter. Outside a word, it breaks a phrase in two.
_LONE_IOTA = "\u0345"
_PIECES = st.one_of(
    st.sampled_from([*"\"'\\&|!():*<-> \0_/.\u201c\u201d", "fixRounding", "HTTP2", "a" * 100]),
    st.sampled_from("ßẞİ\u0131iIΣ\u03c3ςǅŉǰΐﬁ²½㍿™\u0301\u0307\u200d四舍가ｶﾞกำकृ"),
    st.text(st.characters(categories=["L", "M", "N"]), max_size=4),
    st.text(max_size=4),
)
_TEXTS = st.lists(_PIECES, max_size=8).map("".join).filter(lambda text: _LONE_IOTA not in text)
# A query, and what stands before and after it in the text.
CASES = st.tuples(_TEXTS, _TEXTS, _TEXTS)
_MATCHES = "SELECT array_to_tsvector($1::text[]) @@ $2::text::tsquery"


@contextmanager
def open_check(database_url):
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(database_url))

        def check(case):
            asked, before, after = case
            try:
                query = SearchQuery(asked)
            except BadRequest:
                assert not words.words(asked)
                return
            text = f"{before} {asked} {after}"
            terms = list(words.terms(text))
            assert runner.run(connection.fetchval(_MATCHES, terms, query.tsquery)), query.tsquery
            snippet = query.snippet(text)
            assert snippet
            assert 0 <= snippet.start < snippet.end <= len(snippet.text)
            query.snippet(before + after)

        try:
            yield check
        finally:
            runner.run(connection.close())
