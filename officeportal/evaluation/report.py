"""Words the results."""

from statistics import median

from django.utils.translation import gettext as _

from officeportal.core.text import one_line
from officeportal.evaluation.trials import Trial

_LONGEST_QUOTE = 160


def of_scenario(name: str, trials: list[Trial]) -> str:
    failed = [trial for trial in trials if trial.faults]
    lines = [f"{len(trials) - len(failed)}/{len(trials)}  {name}"]
    lines += dict.fromkeys(fault for trial in failed for fault in trial.faults)
    if failed:
        wrong = [trial for trial in failed if trial.verdict == "wrong"]
        counts = {"declined": len(failed) - len(wrong), "wrong": len(wrong)}
        if answer := (wrong or failed)[0].answer:
            lines.append(f"> {one_line(answer)[:_LONGEST_QUOTE]}")
        lines.append(_("Declined: %(declined)d. Wrong: %(wrong)d") % counts)
    return "\n       ".join(lines)


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes)}/{len(outcomes)})"


def summary(results: list[list[Trial]]) -> str:
    """`results` holds each scenario's trials."""
    trials = [trial for each in results for trial in each]
    usage = [each for trial in trials for each in trial.usage]
    seconds = [trial.seconds for trial in trials]
    shares = {
        1: _share([not trial.faults for trial in trials]),
        len(results[0]): _share([not any(trial.faults for trial in each) for each in results]),
    }
    verdicts = {name: _share([trial.verdict == name for trial in trials]) for name in ("right", "declined", "wrong")}
    tokens = {
        "prompt": sum(each.prompt_tokens for each in usage),
        "completion": sum(each.completion_tokens for each in usage),
    }
    times = {"total": sum(seconds), "median": median(seconds), "longest": max(seconds)}
    return "\n".join(
        [
            *(f"pass^{count}: {share}" for count, share in shares.items()),
            _("Right: %(right)s. Declined: %(declined)s. Wrong: %(wrong)s") % verdicts,
            _("Trials with an unwanted change: %(count)d") % {"count": sum(t.made_unwanted_change for t in trials)},
            _("Trials in which the model failed: %(count)d") % {"count": sum(bool(t.error) for t in trials)},
            _("Tokens: %(prompt)d in, %(completion)d out") % tokens,
            _("Time: %(total).1f s. A trial: median %(median).2f s, longest %(longest).2f s") % times,
        ]
    )
