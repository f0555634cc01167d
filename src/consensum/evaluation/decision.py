"""The outcomes of the promotion gate."""

from enum import StrEnum


class Decision(StrEnum):
    """Whether a challenger becomes the champion. The values are a released format: reports store them."""

    PROMOTED = "promoted"
    ALREADY_CHAMPION = "champion already"
    ROLLED_BACK = "refused: rolled back before"
    NOT_BETTER_THAN_TEMPLATE = "refused: not better than a template"
    NOT_BETTER_THAN_CHAMPION = "refused: not better than the champion"
    LESS_SUPPORT = "refused: less support than the champion"
