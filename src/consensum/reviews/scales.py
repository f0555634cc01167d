"""The rating scale of a whole input: stated, given by an option, or inferred from the values."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from consensum.errors import ConsensumError
from consensum.reviews.agreement import is_dominant
from consensum.reviews.ratings import THUMB_SCALE, Rating, Scale, classify_rating

FIVE_POINTS = Scale(1, 5)
TEN_POINTS = Scale(1, 10)
MAX_OUTLIER_SHARE = 0.05
RARE_SHARE = 0.02
COMMON_SHARE = 0.2
MIN_MIXTURE_SHARE = 0.15
MIXTURE_POSITIVE_SHARE = 0.9
MIN_CONCLUSIVE_COUNT = 20  # ratings, after which a missing top value means that the scale lacks it


@dataclass
class RatingProfile:
    """The ratings of some rows. Profiles of several files add up."""

    counts: Counter[Rating] = field(default_factory=Counter)
    signs: Counter[tuple[Rating, int]] = field(default_factory=Counter)  # with their text's sign, in a sample
    # The signs of ratings of 4 and 5, in items and files whose bare ratings never exceed 5.
    capped_signs: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: RatingProfile) -> RatingProfile:
        return RatingProfile(
            self.counts + other.counts, self.signs + other.signs, self.capped_signs + other.capped_signs
        )

    def count_signs(self, is_selected: Callable[[float], bool]) -> Counter[int]:
        """Return the text signs of the bare ratings whose value `is_selected`."""
        signs: Counter[int] = Counter()
        for (rating, sign), count in self.signs.items():
            if rating.scale is None and is_selected(rating.value):
                signs[sign] += count
        return signs


@dataclass(frozen=True)
class SettledRatings:
    """The value from -1 to 1 of each rating that can be trusted, and how that was decided."""

    scaled_ratings: dict[Rating, float] = field(default_factory=dict)
    scale: str | None = None
    scale_source: str | None = None  # "stated", "option" or "values"
    notices: tuple[str, ...] = ()


class UnusableRatingsError(Exception):
    """The ratings cannot give a verdict. The message says why."""


def settle_ratings(profile: RatingProfile, option_scale: Scale | None) -> SettledRatings:
    """Put every rating on a scale. If the ratings cannot be trusted, use none and say why."""
    if not profile.counts:
        return SettledRatings()
    try:
        scales, source = _choose_scales(profile, option_scale)
        scaled_ratings = {
            rating: scales[rating.scale].normalize(rating.value)
            for rating in profile.counts
            if scales[rating.scale].contains(rating.value)
        }
        description = ", ".join(sorted(set(map(str, scales.values()))))
        _check_agreement(profile, scaled_ratings, description)
    except UnusableRatingsError as error:
        advice = "Pass --rating-scale WORST-BEST or another --rating-column."
        return SettledRatings(
            notices=(f"The ratings are not used, and verdicts come from the text: {error}. {advice}",)
        )
    notices = []
    if len({scale.high for scale in scales.values() if scale.kind in ("linear", "nps")}) > 1:
        notices.append(f"The ratings mix the scales {description}. Each is read on the scale that it states.")
    if outliers := Counter({rating: count for rating, count in profile.counts.items() if rating not in scaled_ratings}):
        example = min(outliers, key=lambda rating: (-outliers[rating], rating.value)).value
        notices.append(
            f"Ratings outside the scale {description}, such as {example:g}, count as unrated: {outliers.total():,}."
        )
    return SettledRatings(scaled_ratings, description, source, tuple(notices))


def _choose_scales(profile: RatingProfile, option_scale: Scale | None) -> tuple[dict[Scale | None, Scale], str]:
    """Return the complete scale for each stated scale and, under None, for bare numbers; and what decided it."""
    values_by_scale: dict[Scale | None, Counter[float]] = {}
    for rating, count in profile.counts.items():
        values_by_scale.setdefault(rating.scale, Counter())[rating.value] += count
    scales: dict[Scale | None, Scale] = {
        scale: _complete_scale(scale, values, option_scale) for scale, values in values_by_scale.items() if scale
    }
    if not (bare_values := values_by_scale.get(None)):
        return scales, "stated"
    if option_scale:
        return scales | {None: option_scale}, "option"
    numeric_scales = [scale for scale in scales if scale and scale.kind in ("linear", "nps")]
    if len(numeric_scales) == 1 and values_by_scale[numeric_scales[0]].total() >= bare_values.total():
        return scales | {None: scales[numeric_scales[0]]}, "stated"
    inferred_scale = _infer_scale(bare_values, profile)
    if other_scales := {str(scales[scale]) for scale in numeric_scales if scale.high != inferred_scale.high}:
        raise UnusableRatingsError(f"some state the scale {', '.join(sorted(other_scales))}, and others do not")
    return scales | {None: inferred_scale}, "values"


def _complete_scale(scale: Scale, values: Counter[float], option_scale: Scale | None) -> Scale:
    """Choose the low end of a scale of which only the denominator is stated."""
    if scale.low is not None:
        return scale
    if option_scale and option_scale.high == scale.high:
        return option_scale
    if scale.high <= 10:
        return Scale(min(1, min(value for value in (1, *values) if value >= 0)), scale.high)
    return Scale(10, 50) if scale.high == 50 and _are_tenfold_stars(values) else Scale(0, scale.high)


def _infer_scale(values: Counter[float], profile: RatingProfile) -> Scale:
    """Return the smallest common scale that holds all but a few of `values`."""
    total = values.total()
    max_outliers = max(1, MAX_OUTLIER_SHARE * total) if total >= 3 else 0

    def count_above(limit: float) -> int:
        return sum(count for value, count in values.items() if value > limit)

    if set(values) == {0}:
        raise UnusableRatingsError("all are 0")
    if min(values) >= -1 and count_above(1) <= (RARE_SHARE * total) and _has_unit_scale(values, profile):
        return THUMB_SCALE if set(values) <= {0, 1} else Scale(-1 if min(values) < 0 else 0, 1)
    if min(values) < -1 and (bound := max(map(abs, values))) <= 5:
        return Scale(-bound, bound)
    if count_above(10) <= max_outliers:
        inliers = Counter({value: count for value, count in values.items() if value <= 10})
        high = _choose_five_or_ten(inliers, profile, max_outliers - count_above(10))
        scale = Scale(_infer_low_end(inliers, profile), high)
        is_zero_based = scale.low == 0 and max(inliers) == 4 and total >= MIN_CONCLUSIVE_COUNT
        return Scale(0, 4) if is_zero_based else scale
    if count_above(100) > max_outliers:
        raise UnusableRatingsError(f"they reach {max(values):g}, which is on no known scale")
    if count_above(20) <= max_outliers:
        return Scale(0, 20)
    if sum(count for value, count in values.items() if 0 < value <= 5) >= MIN_MIXTURE_SHARE * total:
        raise UnusableRatingsError(f"they appear to mix the scale 1-5 with one that reaches {max(values):g}")
    if count_above(50) > max_outliers or (count_above(50) and not _are_tenfold_stars(values)):
        return Scale(0, 100)
    if _are_tenfold_stars(values):
        return Scale(10, 50)
    raise _build_ambiguity_error("0-50", "0-100")


def _has_unit_scale(values: Counter[float], profile: RatingProfile) -> bool:
    """Return False if the ratings of 1 are single stars: there is no other value, or their texts are negative."""
    has_lower_value = min(values) < 1
    return has_lower_value and not is_dominant(profile.count_signs(lambda value: value == 1), -1)


def _are_tenfold_stars(values: Counter[float]) -> bool:
    return all(value % 5 == 0 for value in values if value <= 50) and not any(0 < value < 10 for value in values)


def _choose_five_or_ten(values: Counter[float], profile: RatingProfile, max_outliers: float) -> int:
    """Return 5 or 10. If few values exceed 5, the texts of the ratings 4 and 5 show whether they are praise."""
    high_count = sum(count for value, count in values.items() if value > 5)
    high_share = high_count / values.total()
    signs = profile.count_signs(lambda value: 4 <= value <= 5)
    if not high_count:
        return 5
    if high_count <= max(max_outliers, 1) and high_share <= COMMON_SHARE:
        if signs[-1] > signs[1]:
            return 10
        if high_share <= RARE_SHARE or (signs[1] >= 2 and signs[1] >= MIXTURE_POSITIVE_SHARE * signs.total()):
            return 5
        raise _build_ambiguity_error("1-5", "1-10")
    has_peak_at_five = values[5] > 2 * values[6] and values[4] + values[5] >= MIN_MIXTURE_SHARE * values.total()
    suspicious_signs = [profile.capped_signs, signs] if has_peak_at_five else [profile.capped_signs]
    if any(is_dominant(counts, 1, MIXTURE_POSITIVE_SHARE) for counts in suspicious_signs):
        raise UnusableRatingsError("they appear to mix the scales 1-5 and 1-10")
    return 10


def _infer_low_end(values: Counter[float], profile: RatingProfile) -> float:
    """Return 1, unless there are lower ratings. A 0 means "not rated" unless its texts are negative."""
    if values[0] and is_dominant(profile.count_signs(lambda value: value == 0), -1):
        return 0
    return min(value for value in (1, *values) if value > 0)


def _build_ambiguity_error(first_scale: str, second_scale: str) -> ConsensumError:
    return ConsensumError(
        f"The ratings may be on the scale {first_scale} or {second_scale}. "
        f"Pass --rating-scale {first_scale} or --rating-scale {second_scale}."
    )


def _check_agreement(profile: RatingProfile, scaled_ratings: dict[Rating, float], description: str) -> None:
    """Raise if the texts oppose most ratings, or if the best rating reads as negative and its texts are praise."""
    agreements: dict[int, Counter[int]] = {1: Counter(), -1: Counter()}
    for (rating, text_sign), count in profile.signs.items():
        if rating_sign := classify_rating(scaled_ratings.get(rating, 0)):
            agreements[rating_sign][rating_sign * text_sign] += count
    overall = agreements[1] + agreements[-1]
    # Two classes coded 1 and 2 both read as negative, so the texts oppose only the higher one.
    top_rating = max(scaled_ratings, key=scaled_ratings.__getitem__, default=None)
    top_signs = Counter({sign: count for (rating, sign), count in profile.signs.items() if rating == top_rating})
    has_no_praise = top_rating is not None and classify_rating(scaled_ratings[top_rating]) < 0
    if is_dominant(overall, -1) or (has_no_praise and is_dominant(top_signs, 1, MIXTURE_POSITIVE_SHARE)):
        raise UnusableRatingsError(f"on the scale {description} they contradict the reviews")
