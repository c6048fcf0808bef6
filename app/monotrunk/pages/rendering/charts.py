"""The geometry of a bar chart of weeks."""

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from monotrunk_models.provenance import UsageRow

_MOST_WEEKS = 52
_FEWEST_WEEKS = 8


class WeekBar(NamedTuple):
    monday: date
    whole: int
    part: int  # Of the whole.


class WeekChart(NamedTuple):
    bars: list[WeekBar]
    top: int  # A round number, whose half is one too.


def by_week(rows: Sequence[UsageRow]) -> tuple[WeekChart, WeekChart]:
    """Tokens with those that no cache served, and lines written with those that landed."""
    known = {date.fromisoformat(row["key"]): row for row in rows}
    # One session with a wrong clock must not push all the others off the chart.
    today = datetime.now(UTC).date()
    first, last = min(known), max((each for each in known if each <= today), default=min(known))
    count = min(max((last - first).days // 7 + 1, _FEWEST_WEEKS), _MOST_WEEKS)
    tokens, lines = [], []
    for monday in (last - timedelta(weeks=back) for back in reversed(range(count))):
        if row := known.get(monday):
            spent = row["input_tokens"] + row["output_tokens"]
            tokens.append(WeekBar(monday, spent, spent - row["cached_input_tokens"]))
            lines.append(WeekBar(monday, row["lines_written"], row["lines_landed"]))
        else:
            tokens.append(WeekBar(monday, 0, 0))
            lines.append(WeekBar(monday, 0, 0))
    return _chart(tokens), _chart(lines)


def _chart(bars: list[WeekBar]) -> WeekChart:
    most = max(2, *(max(bar.whole, bar.part) for bar in bars))
    unit = 10 ** int(math.log10(most))
    return WeekChart(bars, next(n * unit for n in (1, 2, 4, 6, 8, 10) if n * unit >= most))
