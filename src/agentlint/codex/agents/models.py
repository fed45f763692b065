"""The models in Codex's bundled catalogue, which `codex debug models` prints, and the efforts that each supports."""

LEVELS = ("low", "medium", "high", "xhigh", "max", "ultra", "persistent")
_HIGHEST = {
    "persistent": "gpt-6.3-astra",
    "ultra": "gpt-6.2-sol gpt-6.2-astra gpt-6-astra gpt-6.1-sol gpt-6.1-terra gpt-6-sol gpt-5.6-sol gpt-5.6-terra "
    "gpt-daybreak-blue-latest gpt-daybreak-red-latest",
    "max": "gpt-6-luna gpt-5.6-luna codex-auto-review",
    "xhigh": "gpt-5.5",
}
EFFORTS = {model: LEVELS[: LEVELS.index(level) + 1] for level, models in _HIGHEST.items() for model in models.split()}


def efforts_of(model: str) -> tuple[str, ...] | None:
    """None outside the catalogue. A name may have a provider before it and more text after it."""
    bare = model.partition("/")[2] or model
    return next((efforts for known, efforts in EFFORTS.items() if bare.startswith(known)), None)
