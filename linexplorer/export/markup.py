"""Plain text, written so that Markdown and LaTeX show it letter for letter."""

import re

_MARKDOWN = re.compile(r"[\\`*\[\]|~$#!^]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_COMMANDS = """α alpha β beta γ gamma δ delta ε varepsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu ν nu
ξ xi π pi ρ rho σ sigma τ tau υ upsilon φ varphi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi
Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega ‖ | × times ≤ le ≥ ge ≠ ne ∞ infty"""
_MATHS = {letter: f"\\{name}" for letter, name in re.findall(r"(\S) (\S+)", _COMMANDS)}
_MATHS |= {"−": "-", "₁": "{}_1", "₂": "{}_2", "²": "{}^2", "³": "{}^3"}
_LATEX = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "&%$#_{}"},
        **{letter: f"\\ensuremath{{{maths}}}" for letter, maths in _MATHS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",  # the usual text font has only curly ones
    }
)


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)


def latex(text: str) -> str:
    """For text mode, with no package."""
    escaped = re.sub("-(?=-)", "-{}", one_line(text).translate(_LATEX))
    # At the start of a table's row, these would belong to the \\ before them.
    return "{}" + escaped if escaped.lstrip().startswith(("[", "*")) else escaped


def latex_number(text: str) -> str:
    """For maths mode."""
    mantissa, _, exponent = text.replace("inf", r"\infty").partition("e")
    return mantissa + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
