"""The results in plain words. A difference between models is claimed only where its corrected test holds."""

from typing import NamedTuple

from serendip.report.measures import MEASURES, p_phrase, printed
from serendip.report.results import BASELINE, Comparison, Results
from serendip.report.sweeps import Sweep
from serendip.wording import counted

_TONES = {1: "good", -1: "bad", 0: "plain"}


class Finding(NamedTuple):
    """`tone` is `good`, `bad` or `plain`, for the chosen model."""

    title: str
    text: str
    tone: str = "plain"


def findings(results: Results, sweeps: list[Sweep]) -> list[Finding]:
    """The first is the page's headline."""
    if not any(results.value(model, "f_measure") is not None for model in results.models):
        text = "Run serendip evaluate, on check-ins with times in which users go on to visit new places."
        return [Finding("No model has been scored yet", text)]
    if results.value(results.chosen, "f_measure") is None:
        text = "It makes the published lists. Add it to evaluate.models and run serendip evaluate."
        return [Finding(f"{results.chosen} has not been scored", text)]
    tellers = (_against_popularity, _accuracy, _serendipity, _unserved, _variety, _cost_of_novelty)
    found = [teller(results) for teller in tellers]
    found += [_best_value(sweep) for sweep in sweeps if sweep.model == results.chosen]
    return [finding for finding in found if finding]


def _against_popularity(results: Results) -> Finding:
    model, name = results.chosen, f"F-measure at {results.n}"
    own, theirs = results.value(model, "f_measure"), results.value(BASELINE, "f_measure")
    if model == BASELINE:
        return Finding("The lists are the most popular places", f"Their {name} is {own:.4f}.")
    if theirs is None:
        text = "Add popularity to evaluate.models to see whether that beats listing the best-known places."
        return Finding(f"{model} scores {own:.4f} on {name}", text)
    scores = f"Its {name} is {own:.4f}, against {theirs:.4f} for listing the best-known places"
    test = results.compare(model, BASELINE, "f_measure")
    if not test:
        text = f"{scores}. Run serendip evaluate to test the difference."
        return Finding(f"{model} has not been tested against popularity", text)
    evidence = f"({counted(test.users, 'user')}, {p_phrase(test.p_adjusted)})"
    if not test.sign:
        text = f"{scores}. The gap could be chance {evidence}."
        return Finding(f"{model} and popularity cannot be told apart on accuracy", text)
    title = f"{model} is {'more' if test.sign > 0 else 'less'} accurate than plain popularity"
    return Finding(title, f"{scores}{_relative(test)} {evidence}.", _TONES[test.sign])


def _accuracy(results: Results) -> Finding | None:
    signs = _signs(results, "f_measure", results.rivals)
    if not signs.keys() - {BASELINE}:
        return None
    title, tone = _rank(signs, "accurate")
    return Finding(title, f"On F-measure, {results.chosen} {_standing(signs)}.", tone)


def _serendipity(results: Results) -> Finding | None:
    value = results.value(results.chosen, "serendipity")
    if value is None or results.chosen == BASELINE:
        return None
    # Popularity scores 0 by definition, so beating it would say nothing.
    signs = _signs(results, "serendipity", [model for model in results.rivals if model != BASELINE])
    text = f"Per 100 scored users, it lists {100 * results.n * value:.0f} places that they went on to visit "
    text += "and that popularity missed."
    if not signs:
        return Finding(f"Serendipity is {value:.4f}", text)
    title, tone = _rank(signs, "serendipitous")
    return Finding(title, f"{text} On this it {_standing(signs)}.", tone)


def _unserved(results: Results) -> Finding | None:
    share = results.value(results.chosen, "user_coverage")
    if share is None or share > 0.99:
        return None
    text = "They score 0 in the figures for all users."
    if test := results.compare(results.chosen, BASELINE, "f_measure", "served"):
        verdict = {1: "is more accurate than", -1: "is less accurate than", 0: "cannot be told from"}
        text += f" On the {counted(test.users, 'user')} whom both serve, it {verdict[test.sign]} popularity: "
        text += f"{test.value_a:.4f} against {test.value_b:.4f} ({p_phrase(test.p_adjusted)})."
    return Finding(f"{1 - share:.1%} of users get no list", text, "bad")


def _variety(results: Results) -> Finding | None:
    traits, sentences, signs = [], [], set()
    for metric, better, worse, wording in (
        ("div_cat", "more varied", "less varied", "A list holds {} categories, against {}"),
        ("ild_geo", "more compact", "more spread out", "Its places lie {} km apart, against {} km"),
    ):
        test = results.compare(results.chosen, BASELINE, metric)
        if test and (sign := test.sign * MEASURES[metric].direction):
            signs.add(sign)
            traits.append(better if sign > 0 else worse)
            sentence = wording.format(printed(metric, test.value_a), printed(metric, test.value_b))
            sentences.append(f"{sentence} ({p_phrase(test.p_adjusted)}).")
    if not traits:
        return None
    title = f"Lists are {' and '.join(traits)} than popularity's"
    return Finding(title, " ".join(sentences), _TONES[sum(signs)])


def _cost_of_novelty(results: Results) -> Finding | None:
    test = results.compare("discovery_v2", "discovery_v1", "f_measure")
    if not test:
        return None
    effect = {1: "improves accuracy", -1: "costs accuracy", 0: "has no clear effect on accuracy"}[test.sign]
    text = (
        f"discovery_v2, which lists only new kinds of place, has an F-measure of {test.value_a:.4f} against "
        f"{test.value_b:.4f} for discovery_v1{_relative(test)} ({p_phrase(test.p_adjusted)})."
    )
    return Finding(f"Asking for novelty {effect}", text)


def _best_value(sweep: Sweep) -> Finding | None:
    best, best_served = sweep.peak("all"), sweep.peak("served")
    if best is None or len(sweep.values) < 2:
        return None
    text = f"That is the highest F-measure of {len(sweep.values)} values on the validation split, untested."
    if best_served not in (None, best):
        text += f" Counting only users who get a list, who may be few, the peak is at {best_served}."
    return Finding(f"{sweep.symbol} = {best} scores highest", text)


def _signs(results: Results, metric: str, rivals: list[str]) -> dict[str, int]:
    tests = {rival: results.compare(results.chosen, rival, metric) for rival in rivals}
    return {rival: test.sign for rival, test in tests.items() if test}


def _rank(signs: dict[str, int], quality: str) -> tuple[str, str]:
    if ahead := list(signs.values()).count(-1):
        return f"{counted(ahead, 'model is', 'models are')} more {quality}", "bad"
    if 0 in signs.values():
        return f"No other model is clearly more {quality}", "plain"
    return f"It is the most {quality} model tested", "good"


def _standing(signs: dict[str, int]) -> str:
    verbs = {-1: "loses to", 1: "beats", 0: "cannot be told from"}
    groups = {verb: [rival for rival in signs if signs[rival] == sign] for sign, verb in verbs.items()}
    return "; it ".join(f"{verb} {_listed(rivals)}" for verb, rivals in groups.items() if rivals)


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def _relative(test: Comparison) -> str:
    if not (test.sign and test.value_b):
        return ""
    return f": {abs(test.difference) / test.value_b:.0%} {'higher' if test.sign > 0 else 'lower'}"
