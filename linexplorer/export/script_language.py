"""How Python and R spell the same things. Users' text enters a script only through `text` and `comment`."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from linexplorer.data.column import number_text

WIDTH = 100


@dataclass(frozen=True)
class Language:
    name: str
    phrases: Mapping[str, str]
    """Format strings, by what they do."""
    helpers: Mapping[str, str]
    """The definitions that a phrase of the same name needs."""
    escape: Callable[[str], str]
    """Writes a character that cannot be printed."""

    def text(self, text: str) -> str:
        return '"' + self._printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'

    def comment(self, text: str) -> str:
        return "\n".join(f"# {line}" for line in textwrap.wrap(self._printable(text), WIDTH))

    def number(self, value: float) -> str:
        if math.isinf(value):
            return "-" * (value < 0) + self.phrases["infinity"]
        return number_text(value)

    def listing(self, items: Iterable[str]) -> str:
        lines = [""]
        for item in items:
            if lines[-1] and len(lines[-1]) + len(item) > WIDTH - 10:
                lines.append("")
            lines[-1] += f"{item}, "
        if len(lines) == 1:
            return self.phrases["list"].format(lines[0][:-2])
        body = "\n".join(f"    {line.rstrip()}" for line in lines)
        return self.phrases["list"].format(f"\n{body[:-1]}\n")

    def texts(self, texts: Iterable[str]) -> str:
        return self.listing(map(self.text, texts))

    def _printable(self, text: str) -> str:
        return "".join(letter if letter.isprintable() else self.escape(letter) for letter in text)


class Writer:
    """Spells phrases, and remembers which helpers they need."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.used: set[str] = set()
        self.computes = False
        """Whether there is arithmetic, in which a column read as integers could overflow."""

    def __call__(self, phrase: str, *parts: object) -> str:
        self.used.add(phrase)
        return self.language.phrases[phrase].format(*parts)

    def column(self, name: str) -> str:
        return self("column", self.language.text(name))

    def helpers(self) -> list[str]:
        return [code for phrase, code in self.language.helpers.items() if phrase in self.used]


_ALIKE = ("log", "log10", "log2", "log1p", "exp", "sqrt", "abs", "sin", "cos", "floor")
_SHARED = {
    "days": "days({})",
    "finite": "finite({})",
    "known": "known({})",
    "indicators": "indicators({}, {})",
}

PYTHON = Language(
    "Python",
    {
        **_SHARED,
        **{name: f"np.{name}({{}})" for name in (*_ALIKE, "ceil")},
        **{name: f"{{}}.{name}()" for name in ("mean", "median", "sum", "min", "max")},
        **{
            name: f"dates({{}}).{name}.astype(float)"
            for name in ("year", "quarter", "month", "day", "hour", "minute")
        },
        "dayofyear": "dates({}).day_of_year.astype(float)",
        "weekday": "(dates({}).day_of_week + 1.0)",
        "dates": "",
        "sd": "{}.std()",
        "round": "np.round({0}, {1})",
        "least": "np.minimum({}, {})",
        "greatest": "np.maximum({}, {})",
        "where": "where({}, {}, {})",
        "lag": "{}.shift({})",
        "missing": "{}.isna()",
        "is finite": "np.isfinite({})",
        "in": "{}.isin({})",
        "as number": "{}.astype(float)",
        "holds": "{}.fillna(False)",
        "not": "~{}",
        "**": "**",
        "//": "//",
        "%": "%",
        "infinity": "np.inf",
        "list": "[{}]",
        "column": "data[{}]",
        "assign": "{} = {}",
        "update": "{0} {1}= {2}",
        "row": "row",
        "take": "data = data[{}]",
        "count": 'assert len(data) == {}, "These are not the rows that linexplorer fitted."',
        "beside": "Path(__file__).parent / {}",
        "read": 'data = pd.read_csv(\n    {},\n{}    keep_default_na=False, na_values=[""],\n)',
        "read labels": "    dtype=dict.fromkeys({}, str),\n",
        "floats": 'data = data.astype(dict.fromkeys(data.select_dtypes("integer"), float))',
        "row numbers": "row = pd.Series(data.index + 1.0)",
        "delete": "data, row = data[~deleted], row[~deleted]",
        "unguard names": """data.columns = data.columns.str.removeprefix("'")""",
        "unguard": """{}.str.removeprefix("'")""",
        "matrix": "data[{}].astype(float)",
        "terms": "pd.DataFrame({{\n    {},\n}}).astype(float)",
        "term": "{}: {}",
        "several terms": "**{}",
        "class numbers": "{}.map(classes.index)",
    },
    {
        "days": "def days(text):\n"
        '    """A date as the number of days since 1970."""\n'
        '    return (pd.to_datetime(text) - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)',
        "dates": 'def dates(days):\n    return pd.to_datetime((days * 86_400_000).round(), unit="ms").dt',
        "finite": "def finite(x):\n    return x[np.isfinite(x)]",
        "known": "def known(test, *sides):\n"
        '    """Neither true nor false where a side has a gap."""\n'
        '    test = test.astype("boolean")\n'
        "    for side in sides:\n"
        "        test = test.mask(pd.Series(side, test.index).isna())\n"
        "    return test",
        "where": "def where(test, a, b):\n"
        "    return pd.Series(np.where(test.fillna(False), a, b), test.index).mask(test.isna())",
        "indicators": "def indicators(name, levels):\n"
        '    return {f"{name}[{level}]": data[name] == level for level in levels}',
    },
    lambda letter: letter.encode("unicode_escape").decode(),
)

R = Language(
    "R",
    {
        **_SHARED,
        **{name: f"{name}({{}})" for name in (*_ALIKE, "mean", "median", "sum", "min", "max", "sd")},
        "ceil": "ceiling({})",
        "year": "(dates({})$year + 1900)",
        "quarter": "(dates({})$mon %/% 3 + 1)",
        "month": "(dates({})$mon + 1)",
        "day": "as.numeric(dates({})$mday)",
        "dayofyear": "(dates({})$yday + 1)",
        "weekday": "((dates({})$wday + 6) %% 7 + 1)",
        "hour": "as.numeric(dates({})$hour)",
        "minute": "as.numeric(dates({})$min)",
        "dates": "",
        "round": "rounded({0}, {1})",
        "least": "pmin({}, {})",
        "greatest": "pmax({}, {})",
        "where": "ifelse({}, {}, {})",
        "lag": "lagged({}, {})",
        "missing": "is.na({})",
        "is finite": "is.finite({})",
        "in": "({} %in% {})",
        "as number": "as.numeric({})",
        "holds": "({} %in% TRUE)",
        "not": "!{}",
        "**": "^",
        "//": "%/%",
        "%": "%%",
        "infinity": "Inf",
        "list": "c({})",
        "column": "data[[{}]]",
        "assign": "{} <- {}",
        "update": "{0} <- {0} {1} {2}",
        "row": "row",
        "take": "data <- data[{}, , drop = FALSE]",
        "count": 'if (nrow(data) != {}) stop("These are not the rows that linexplorer fitted.")',
        "beside": "beside({})",
        "read": 'data <- read.csv(\n    {},\n{}    check.names = FALSE, na.strings = ""\n)',
        "read labels": '    colClasses = sapply({}, function(name) "character"),\n',
        "floats": "data[] <- lapply(data, function(x) if (is.integer(x)) as.numeric(x) else x)",
        "row numbers": "row <- as.numeric(seq_len(nrow(data)))",
        "delete": "data <- data[!deleted, , drop = FALSE]\nrow <- row[!deleted]",
        "unguard names": """names(data) <- sub("^'", "", names(data))""",
        "unguard": """sub("^'", "", {})""",
        "matrix": "as.matrix(data[{}])",
        "terms": "1 * cbind(\n    {}\n)",
        "term": "{} = {}",
        "several terms": "{}",
        "class numbers": "factor(match({}, classes))",
    },
    {
        "beside": "# A file in this script's folder, under source() or Rscript.\n"
        "beside <- function(name) {\n"
        '    sourced <- unlist(lapply(rev(sys.frames()), function(frame) frame[["ofile"]]))\n'
        '    run <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))\n'
        '    file.path(dirname(c(sourced, gsub("~+~", " ", run, fixed = TRUE), ".")[1]), name)\n'
        "}",
        "days": "# A date as the number of days since 1970.\n"
        'days <- function(text) as.numeric(as.POSIXct(text, tz = "UTC")) / 86400',
        "dates": 'dates <- function(days) as.POSIXlt(.POSIXct(round(days * 86400, 3), tz = "UTC"))',
        "finite": "finite <- function(x) x[is.finite(x)]",
        "known": "# Neither true nor false where x has a gap.\nknown <- function(test, x) ifelse(is.na(x), NA, test)",
        "round": "rounded <- function(x, digits) {\n"
        "    if (digits < 0) round(x / 10^-digits) * 10^-digits else round(x * 10^digits) / 10^digits\n"
        "}",
        "lag": "lagged <- function(x, rows) x[match(seq_along(x) - rows, seq_along(x))]",
        "indicators": "indicators <- function(name, levels) {\n"
        '    `colnames<-`(outer(data[[name]], levels, "=="), paste0(name, "[", levels, "]"))\n'
        "}",
    },
    # As bytes, which match the file's in any locale.
    lambda letter: "".join(f"\\x{byte:02x}" for byte in letter.encode(errors="surrogateescape")),
)
